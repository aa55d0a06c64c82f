// Comes first in each file under `make check-msvc`. MinGW's headers stand in for Microsoft's, and
// take Clang for gcc. The code that follows them must not.
#include <errno.h>
#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#undef __GNUC__
#undef __forceinline
