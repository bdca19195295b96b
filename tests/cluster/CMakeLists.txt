foreach(name IN ITEMS checkpoints configs kills provenance slurm storage)
  residua_python_test(cluster.${name} test_${name}.py)
endforeach()
