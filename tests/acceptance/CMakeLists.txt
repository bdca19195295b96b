# Long checks that are run by hand: `ninja acceptance_NAME` builds one.
add_executable(acceptance_detection EXCLUDE_FROM_ALL detection.cpp detection_cases.cpp)
target_link_libraries(acceptance_detection PRIVATE planted_trial residua_io fmt::fmt)
residua_warnings(acceptance_detection)
