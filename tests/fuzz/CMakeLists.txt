# Needs Clang, and a build folder of its own, since everything in it is instrumented: see run.sh.
foreach(family lines documents)
  add_executable(fuzz_${family} fuzz_${family}.cpp harness.cpp)
  target_link_libraries(fuzz_${family} PRIVATE residua_io)
  target_link_options(fuzz_${family} PRIVATE -fsanitize=fuzzer)
  residua_warnings(fuzz_${family})
endforeach()
target_compile_definitions(residua_io PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
# Instrumented code is slow to compile, so the headers are parsed as few times as can be.
set_target_properties(residua_io PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 17)
