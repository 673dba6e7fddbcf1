cmake_minimum_required(VERSION 3.25)
project(utc_time VERSION 1.0 LANGUAGES C)

find_package(Kerf REQUIRED)
kerf_add_plugin(utc_time SOURCES utc_time.c)
