cmake_minimum_required(VERSION 3.25)
project(word_count VERSION 1.0 LANGUAGES CXX)

find_package(Kerf REQUIRED)
kerf_add_plugin(word_count SOURCES word_count.cpp LIBRARIES Kerf::kit)
