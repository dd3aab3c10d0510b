# Each folder of src/ is a layer.

# Takes the layers BELOW, other libraries to LINK, and the source lists of skerry_sources.
function(skerry_formats_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "BELOW;LINK;SOURCES;GPU")
  list(TRANSFORM arg_BELOW PREPEND skerry_)
  list(TRANSFORM arg_SOURCES PREPEND src/${name}/)
  list(TRANSFORM arg_GPU PREPEND src/${name}/)
  skerry_layer(
    ${name} src/${name}
    SOURCES ${arg_SOURCES}
    GPU ${arg_GPU}
    PUBLIC ${arg_BELOW} ${arg_LINK})
  target_include_directories(skerry_${name} PUBLIC include)
endfunction()

skerry_formats_layer(
  strings
  LINK skerry_headers fmt::fmt
  SOURCES lines.cpp tokens.cpp)
skerry_formats_layer(
  bytes
  BELOW strings
  LINK skerry_backend ZLIB::ZLIB
  SOURCES byte_stream.cpp folders.cpp gzip.cpp input.cpp input_file.cpp signatures.cpp stored_bytes.cpp)
skerry_formats_layer(
  text
  BELOW bytes
  SOURCES chunk_source.cpp line_reader.cpp numbers.cpp pipeline.cpp reals.cpp shared_body.cpp warnings.cpp)
skerry_formats_layer(
  output
  BELOW bytes
  SOURCES compression.cpp output_file.cpp output_rules.cpp plot.cpp replacement.cpp scratch_file.cpp
          temporary_name.cpp text_blocks.cpp update_lock.cpp)
skerry_formats_layer(
  rle_files
  BELOW output
  LINK skerry_rle
  SOURCES decode.cpp encode.cpp layout.cpp rle_file.cpp run_coder.cpp stream.cpp)
skerry_formats_layer(
  columnar
  BELOW strings
  LINK skerry_backend
  SOURCES column.cpp column_builder.cpp module.cpp spelling.cpp stream_source.cpp)
skerry_formats_layer(
  tables
  BELOW text output columnar
  SOURCES cells.cpp head.cpp header.cpp id_cells.cpp id_text.cpp id_types.cpp json_lines.cpp layout.cpp parts.cpp
          records.cpp row_scanner.cpp shapes.cpp slice_parser.cpp table_names.cpp table_writer.cpp
          typed_scan.cpp typed_table.cpp)
skerry_formats_layer(
  matrices
  BELOW text output
  SOURCES market_entries.cpp market_header.cpp market_line.cpp market_matrix.cpp market_run.cpp
          matrix_file.cpp npy.cpp npz.cpp number_table.cpp shared_symmetry.cpp symmetry.cpp writers.cpp)
skerry_formats_layer(
  numbers
  BELOW tables matrices
  SOURCES column_file.cpp table_numbers.cpp)
skerry_formats_layer(
  offload
  BELOW text
  LINK skerry_streaming
  SOURCES host_lines.cpp squeezed_text.cpp
  GPU device_lines.cpp device_rows.cu parse_lines.cu)
skerry_formats_layer(
  edges
  BELOW tables matrices offload
  SOURCES column_names.cpp data_file.cpp declared.cpp dialect.cpp dimacs.cpp doubts.cpp edge_list.cpp
          edge_scanner.cpp ends.cpp graph_format.cpp later_files.cpp market_graph.cpp metis.cpp neighbour_lists.cpp
          npy_graph.cpp npz_graph.cpp other_ends.cpp plain_run.cpp read_edges.cpp stated_counts.cpp weights.cpp write_edges.cpp)
skerry_formats_layer(
  labels
  BELOW edges
  SOURCES label_file.cpp node_file.cpp record_file.cpp)
skerry_formats_layer(
  copy
  BELOW labels
  SOURCES copy_job.cpp declared_copy.cpp edge_list_copy.cpp edge_list_head.cpp graph_copy.cpp row_copy.cpp
          spooled_file.cpp table_copy.cpp)

target_compile_definitions(skerry_columnar PRIVATE SKERRY_ARROW_MODULE="${skerry_module_folder}/arrow.so")
if(TARGET skerry_arrow_libraries)
  add_library(skerry_arrow MODULE arrow_module/read.cpp arrow_module/write.cpp)
  skerry_configure(skerry_arrow)
  target_include_directories(skerry_arrow PRIVATE include src)
  target_link_libraries(skerry_arrow PRIVATE skerry_arrow_libraries)
  set_target_properties(
    skerry_arrow
    PROPERTIES PREFIX ""
               OUTPUT_NAME arrow
               CXX_VISIBILITY_PRESET hidden
               BUILD_RPATH $ORIGIN
               LIBRARY_OUTPUT_DIRECTORY ${skerry_module_output})
endif()

# What the tests of these layers compile with.
add_library(skerry_formats_internals INTERFACE)
target_include_directories(skerry_formats_internals INTERFACE src)
target_link_libraries(skerry_formats_internals INTERFACE fmt::fmt Threads::Threads ZLIB::ZLIB skerry_decompressors)

add_library(skerry_decompressors INTERFACE)
target_compile_definitions(skerry_decompressors INTERFACE SKERRY_HAS_LIBARCHIVE=$<BOOL:${LibArchive_FOUND}>
                                                          SKERRY_HAS_ZSTD=$<BOOL:${SKERRY_HAS_ZSTD}>
                                                          SKERRY_HAS_ISAL=$<BOOL:${SKERRY_HAS_ISAL}>)
target_link_libraries(skerry_bytes PRIVATE skerry_decompressors)
target_link_libraries(skerry_output PRIVATE skerry_decompressors)
if(LibArchive_FOUND)
  target_sources(skerry_bytes PRIVATE src/bytes/archive.cpp)
  target_link_libraries(skerry_decompressors INTERFACE LibArchive::LibArchive)
  if(SKERRY_LIBARCHIVE_ABI)
    set_property(SOURCE src/bytes/archive.cpp PROPERTY COMPILE_DEFINITIONS
                                                       SKERRY_LIBARCHIVE_SONAME="libarchive.so.${SKERRY_LIBARCHIVE_ABI}")
  endif()
endif()
if(SKERRY_HAS_ZSTD)
  target_sources(skerry_bytes PRIVATE src/bytes/zstd.cpp)
  target_include_directories(skerry_decompressors SYSTEM INTERFACE ${SKERRY_ZSTD_HEADERS})
  target_link_libraries(skerry_decompressors INTERFACE ${SKERRY_ZSTD_LIBRARY})
endif()
if(SKERRY_HAS_ISAL)
  target_include_directories(skerry_decompressors SYSTEM INTERFACE ${SKERRY_ISAL_HEADERS})
  target_link_libraries(skerry_decompressors INTERFACE ${SKERRY_ISAL_LIBRARY})
endif()
