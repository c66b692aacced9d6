AC_PREREQ([2.69])
AC_INIT([gpuconform], [0.1.0])
AC_CONFIG_SRCDIR([harness/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AM_PROG_AR
LT_INIT([disable-static dlopen])
AC_C_BIGENDIAN([AC_MSG_ERROR([gpuconform needs a little-endian host])], [:])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([fesetenv], [m])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
dnl Clang warns of each simd loop that it leaves scalar, which depends on the optimisation level.
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([], [[return __clang__;]])], [WERROR="$WERROR -Wno-pass-failed"])
AC_SUBST([WERROR])

AC_ARG_ENABLE([sanitizers],
    [AS_HELP_STRING([--enable-sanitizers=LIST],
                    [build with -fsanitize=LIST, such as address,undefined (the default) or thread])])
AS_IF([test "${enable_sanitizers:-no}" != no], [
    AS_IF([test "$enable_sanitizers" = yes], [enable_sanitizers=address,undefined])
    CFLAGS="$CFLAGS -fsanitize=$enable_sanitizers -fno-sanitize-recover=all -fno-omit-frame-pointer"
    dnl Clang's runtime is in the program, so a module has to leave its symbols undefined.
    LDFLAGS="$LDFLAGS -Wl,-z,undefs"
    AC_MSG_CHECKING([whether $CC has the sanitizers $enable_sanitizers])
    AC_LINK_IFELSE([AC_LANG_PROGRAM()], [AC_MSG_RESULT([yes])],
                   [AC_MSG_RESULT([no]); AC_MSG_ERROR([$CC cannot link with -fsanitize=$enable_sanitizers])])
])
AM_CONDITIONAL([SANITIZERS], [test "${enable_sanitizers:-no}" != no])
AM_CONDITIONAL([THREAD_SANITIZER], [test "$enable_sanitizers" = thread])
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])

PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.68])
PKG_CHECK_MODULES([JUDGE], [mpfr >= 4.0 sleef >= 3.5])
PKG_CHECK_MODULES([YAML], [yaml-0.1])
dnl minizip needs only zlib. libzip would bring OpenSSL into the worker, and that would keep out a
dnl driver that brings a newer one.
PKG_CHECK_MODULES([MINIZIP], [minizip])
PKG_CHECK_MODULES([JSON], [jansson >= 2.13])
PKG_CHECK_MODULES([HARNESS], [libxml-2.0 libpcre2-8 zlib])
PKG_CHECK_MODULES([WORKER], [gmodule-no-export-2.0 zlib])
AC_CHECK_HEADER([spirv/unified1/spirv.h], [],
                [AC_MSG_ERROR([SPIRV-Headers was not found; Debian has it in spirv-headers])])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

dnl GC_BACKEND(name, NAME, help, test): the test sets `missing` to a reason if the backend cannot
dnl be built. The program gets the list, so that `devices` can say why a backend is absent.
AC_DEFUN([GC_BACKEND], [
    AC_ARG_WITH([$1], [$3])
    missing=
    saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS
    AS_IF([test "$with_$1" = no], [missing="configure was given --without-$1"], [$4])
    CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS
    AS_IF([test -n "$missing" && test -n "$with_$1" && test "$with_$1" != no],
          [AC_MSG_ERROR([--with-$1 was given, but $missing])])
    AM_CONDITIONAL([HAVE_$2], [test -z "$missing"])
    AC_SUBST([$2_CFLAGS])
    AC_SUBST([$2_LIBS])
    backend_table="$backend_table{ \"$1\", \"$missing\" }, "
    backend_summary="$backend_summary
  $1: ${missing:+not built: }${missing:-built}"
])

dnl A shared C++ runtime would keep out a driver that brings a newer one.
cxx_runtime=-lstdc++
AS_IF([test -f "$($CC -print-file-name=libstdc++.a)"], [cxx_runtime=-l:libstdc++.a])

GC_BACKEND([vulkan], [VULKAN], [AS_HELP_STRING([--without-vulkan], [leave out the Vulkan backend])], [
    PKG_CHECK_MODULES([VULKAN], [vulkan >= 1.3.216 glslang spirv SPIRV-Tools], [
        dnl glslang's archives depend on each other in a circle, and libtool reorders a link group.
        glslang_libs=$(echo $VULKAN_LIBS -lglslang-default-resource-limits | tr ' ' ,)
        VULKAN_LIBS="-Wl,--start-group,$glslang_libs,$cxx_runtime,-lm,--end-group"
    ], [missing="the headers of Vulkan, glslang or SPIRV-Tools were not found"])
])

dnl Metal is only a target, so it is not among the backends that look for devices.
AC_ARG_WITH([metal], [AS_HELP_STRING([--without-metal], [leave out --target metal])])
AS_IF([test "$with_metal" = no], [no_metal="configure was given --without-metal"],
      [test -n "$missing"], [no_metal="it needs the Vulkan backend"],
      [PKG_CHECK_MODULES([METAL], [spirv-cross-c-shared >= 0.54], [no_metal=],
          [no_metal="SPIRV-Cross was not found; Debian has it in libspirv-cross-c-shared-dev"])])
AS_IF([test -n "$no_metal" && test "$with_metal" = yes],
      [AC_MSG_ERROR([--with-metal was given, but $no_metal])])
AM_CONDITIONAL([HAVE_METAL], [test -z "$no_metal"])
AC_DEFINE_UNQUOTED([METAL_NOT_BUILT], ["$no_metal"], [Why --target metal was not built, or "".])

GC_BACKEND([opencl], [OPENCL], [AS_HELP_STRING([--without-opencl], [leave out the OpenCL backend])], [
    PKG_CHECK_MODULES([OPENCL], [OpenCL], [], [missing="the OpenCL headers and loader were not found"])
    dnl Without SPIRV-Tools, a user's module reaches the driver unvalidated.
    PKG_CHECK_MODULES([SPIRV_TOOLS], [SPIRV-Tools], [
        OPENCL_CFLAGS="$OPENCL_CFLAGS $SPIRV_TOOLS_CFLAGS -DHAVE_SPIRV_TOOLS=1"
        OPENCL_LIBS="$OPENCL_LIBS -Wl,$(echo $SPIRV_TOOLS_LIBS | tr ' ' ,),$cxx_runtime,-lm"
    ], [:])
])

case $with_cuda in
    '' | yes | no) cuda_root=${CUDA_HOME:-${CUDA_PATH:-/usr/local/cuda}} ;;
    *) cuda_root=$with_cuda ;;
esac
AS_IF([test -d "$cuda_root/include"], [cuda_cflags="-isystem $cuda_root/include"])

GC_BACKEND([cuda], [CUDA], [AS_HELP_STRING([--with-cuda=DIR], [where the CUDA toolkit is])], [
    CUDA_CFLAGS=$cuda_cflags
    CPPFLAGS="$CPPFLAGS $CUDA_CFLAGS"
    AC_CHECK_HEADER([cuda.h], [], [missing="the CUDA toolkit's cuda.h was not found"])
])

AC_ARG_WITH([hip-platform],
    [AS_HELP_STRING([--with-hip-platform=amd|nvidia], [the GPUs that HIP runs on (default amd)])],
    [], [with_hip_platform=amd])

case $with_hip in
    '' | yes | no) hip_root=${ROCM_PATH:-/opt/rocm} ;;
    *) hip_root=$with_hip ;;
esac
AC_DEFINE_UNQUOTED([CONFIGURED_ROCM], ["$hip_root"], [A folder in which to look for ROCm at run time.])

GC_BACKEND([hip], [HIP], [AS_HELP_STRING([--with-hip=DIR], [where ROCm is])], [
    AS_IF([test -d "$hip_root/include" && test "$hip_root" != /usr],
          [HIP_CFLAGS="-isystem $hip_root/include"])
    AS_CASE([$with_hip_platform],
        [amd], [
            HIP_CFLAGS="$HIP_CFLAGS -D__HIP_PLATFORM_AMD__"
            dnl The runtime is loaded by name, so only its headers are needed here.
            hip_use="hipDeviceAttributeImageSupport"
            hip_needs="the headers of HIP, from ROCm 5 or later, were not found"],
        [nvidia], [
            with_hip=${with_hip:-yes}
            HIP_CFLAGS="$HIP_CFLAGS $cuda_cflags -D__HIP_PLATFORM_NVIDIA__"
            HIP_LIBS=
            for folder in lib64 lib lib64/stubs lib/stubs; do
                AS_IF([test -d "$cuda_root/$folder"], [HIP_LIBS="$HIP_LIBS -L$cuda_root/$folder"])
            done
            HIP_LIBS="$HIP_LIBS -lcudart_static -lcuda -lrt -lpthread"
            hip_use="hipInit(0)"
            hip_needs="HIP's headers do not build with the CUDA toolkit in $cuda_root"],
        [AC_MSG_ERROR([--with-hip-platform takes amd or nvidia])])
    CPPFLAGS="$CPPFLAGS $HIP_CFLAGS" LIBS="$HIP_LIBS $LIBS"
    AC_MSG_CHECKING([for HIP on its $with_hip_platform platform])
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <hip/hip_runtime_api.h>]], [[return $hip_use;]])],
                   [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no]); missing=$hip_needs])
])

AC_DEFINE_UNQUOTED([BACKEND_TABLE], [$backend_table], [Each backend, and why it was not built.])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AC_MSG_NOTICE([backends:$backend_summary
  --target metal: ${no_metal:+left out: }${no_metal:-included}])
