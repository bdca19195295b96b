residua_trilinos(trilinos_partitioner zoltan2 zoltan tpetra teuchoscomm teuchosparameterlist teuchoscore kokkoscore)

residua_layer(partition
  SOURCES
    block.cpp
    cost.cpp
    known_parts.cpp
    methods.cpp
    moves/batches.cpp
    moves/choice.cpp
    moves/load.cpp
    moves/mover.cpp
    parts.cpp
    payoff.cpp
    refine.cpp
    reuse.cpp
    saved.cpp
    slabs.cpp
    stored_blocks.cpp
    zoltan.cpp
  USES io
  PRIVATE trilinos_partitioner hwy::hwy hwy::hwy_contrib fmt::fmt)

# The file only passes arrays on, and optimising Zoltan2's templates would double its time to compile.
set_source_files_properties(zoltan.cpp PROPERTIES COMPILE_OPTIONS -O0)
