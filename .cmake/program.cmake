# Installs the program with its manual, its shell completions and its Slurm scripts.

# A cluster's libraries are then found without LD_LIBRARY_PATH, as they are from the build folder.
set_target_properties(residua PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
# `plan` and jobs/site.sh count on bin/ and share/residua/ standing side by side.
install(TARGETS residua DESTINATION bin)
install(DIRECTORY jobs configs DESTINATION share/residua USE_SOURCE_PERMISSIONS
  REGEX "jobs/(build|install-packages|package|quickstart)\\.sh|packages\\.txt" EXCLUDE)

install(FILES "${PROJECT_BINARY_DIR}/apps/residua.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

install(FILES apps/completion/residua.bash RENAME residua DESTINATION share/bash-completion/completions)
install(FILES apps/completion/residua.fish DESTINATION share/fish/vendor_completions.d)
install(FILES apps/completion/residua.zsh RENAME _residua DESTINATION share/zsh/vendor-completions)
