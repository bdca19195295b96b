residua_layer(partition
  SOURCES
    block.cpp
  USES graph)
