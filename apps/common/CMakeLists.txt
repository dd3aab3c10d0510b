add_subdirectory(baselines)
add_subdirectory(oracles)

skerry_library(
  app_common
  SOURCES bars.cpp console.cpp main.cpp options.cpp report.cpp text.cpp
  PUBLIC skerry CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
target_include_directories(skerry_app_common PUBLIC ${PROJECT_SOURCE_DIR}/apps)
