// All of the library but the readers and writers, which <skerry/formats.hpp> has.
#pragma once

#include <skerry/array.hpp>
#include <skerry/backend.hpp>
#include <skerry/bridges.hpp>
#include <skerry/chain.hpp>
#include <skerry/component_builder.hpp>
#include <skerry/components.hpp>
#include <skerry/config.hpp>
#include <skerry/deque.hpp>
#include <skerry/error.hpp>
#include <skerry/graph.hpp>
#include <skerry/histogram.hpp>
#include <skerry/matrix.hpp>
#include <skerry/rle.hpp>
#include <skerry/spanning_forest.hpp>
#include <skerry/strong_components.hpp>
#include <skerry/types.hpp>
