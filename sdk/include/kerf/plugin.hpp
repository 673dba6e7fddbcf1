// Header-only C++20 over the plugin ABI.
#pragma once

#include "kerf/cpp/boundary.hpp"
#include "kerf/cpp/call.hpp"
#include "kerf/cpp/change.hpp"
#include "kerf/cpp/files.hpp"
#include "kerf/cpp/host.hpp"
#include "kerf/plugin.h"
