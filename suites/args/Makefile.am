suite_sources += suites/args/args.c suites/args/echo.c suites/args/echo.h
