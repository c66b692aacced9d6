suite_sources += suites/vision/boxes.c suites/vision/pool.c
kernel_files += suites/vision/boxes.kernel suites/vision/pool.kernel
