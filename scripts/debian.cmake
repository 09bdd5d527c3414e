# CPack runs this on the staged files, for the places in which Debian differs.
set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
# Debian's zsh looks in site-functions only under /usr/local.
file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
execute_process(COMMAND gzip -9n "${share}/man/man1/bibweave.1" COMMAND_ERROR_IS_FATAL ANY)
