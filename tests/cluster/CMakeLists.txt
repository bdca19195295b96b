foreach(name IN ITEMS checkpoints configs kills provenance slurm storage)
  residua_python_test(cluster.${name} test_${name}.py)
  set_property(TEST cluster.${name} APPEND PROPERTY ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/apps")
endforeach()
