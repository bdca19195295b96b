set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10.2 REQUIRED COMPONENTS C)
# HDF5 needs zlib too, so it is there wherever HDF5 is.
find_package(ZLIB REQUIRED)
find_package(LibArchive 3.4)
find_package(EXPAT)

residua_layer(io
  SOURCES
    attribute_rows.cpp
    csv.cpp
    export_rows.cpp
    formats/detect_format.cpp
    formats/edge_columns.cpp
    formats/edge_doubts.cpp
    formats/edge_parser.cpp
    formats/edge_table.cpp
    formats/elements.cpp
    formats/gml.cpp
    formats/graphml.cpp
    formats/matrix_market.cpp
    formats/metis.cpp
    graph_collector.cpp
    graphml_writer.cpp
    hdf5/dataset.cpp
    hdf5/graph_layout.cpp
    hdf5/graph_reader.cpp
    hdf5/library.cpp
    hdf5/store_reader.cpp
    hdf5/store_writer.cpp
    input_files.cpp
    output_file.cpp
    read_graph.cpp
    result_file.cpp
    shared_file.cpp
    table.cpp
    text/byte_stream.cpp
    text/decompression.cpp
    text/header_words.cpp
    text/layout.cpp
    text/numbers.cpp
    text/records.cpp
    text/sample.cpp
    text/stray_rows.cpp
    text/strings.cpp
    text/text_input.cpp
    text/times.cpp
    time_scales.cpp
    vertex_groups.cpp
    write_attributes.cpp
    write_graph.cpp
  USES graph
  PRIVATE HDF5::HDF5 ZLIB::ZLIB Boost::boost)

if(LibArchive_FOUND)
  target_link_libraries(residua_io PRIVATE LibArchive::LibArchive)
  target_compile_definitions(residua_io PRIVATE RESIDUA_HAS_LIBARCHIVE)
endif()
if(EXPAT_FOUND)
  target_link_libraries(residua_io PRIVATE EXPAT::EXPAT)
  target_compile_definitions(residua_io PRIVATE RESIDUA_HAS_EXPAT)
endif()
