suite_sources += suites/cumsum/cumsum.c
