// The C library and POSIX. A repository's file of one of these names is not what `<name>` means,
// and its function of one of these names is meant only where it is declared.

#include <assert.h>
#include <complex.h>
#include <ctype.h>
#include <dirent.h>
#include <dlfcn.h>
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <features.h>
#include <fenv.h>
#include <float.h>
#include <getopt.h>
#include <glob.h>
#include <inttypes.h>
#include <io.h>
#include <libgen.h>
#include <limits.h>
#include <locale.h>
#include <malloc.h>
#include <math.h>
#include <memory.h>
#include <netdb.h>
#include <poll.h>
#include <process.h>
#include <pthread.h>
#include <pwd.h>
#include <regex.h>
#include <sched.h>
#include <search.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <syslog.h>
#include <termios.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>
#include <windows.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/types.h>

typedef unsigned long size_t, uint64_t, uintptr_t, uintmax_t;
typedef long ssize_t, ptrdiff_t, int64_t, intptr_t, intmax_t, off_t, time_t;
typedef unsigned uint32_t;
typedef int int32_t;
typedef unsigned short uint16_t;
typedef short int16_t;
typedef unsigned char uint8_t;
typedef signed char int8_t;
typedef $Null nullptr_t;
struct va_list { int $complete; };
struct $wchar_t : $int { int $complete; $wchar_t($Number); };
typedef $wchar_t wchar_t;
struct $char16_t : $int { int $complete; $char16_t($Number); };
typedef $char16_t char16_t;
struct $char32_t : $int { int $complete; $char32_t($Number); };
typedef $char32_t char32_t;
struct $char8_t : $int { int $complete; $char8_t($Number); };
typedef $char8_t char8_t;

void *malloc(...), *calloc(...), *realloc(...), *memcpy(...), *memmove(...), *memset(...),
  *memchr(...), *memmem(...), *memrchr(...), *bsearch(...), *mmap(...), *dlopen(...), *dlsym(...),
  *fopen(...), *fdopen(...), *popen(...), *opendir(...), *readdir(...), *gmtime_r(...),
  *localtime_r(...), *pthread_getspecific(...);
char *strcpy(...), *strncpy(...), *strcat(...), *strchr(...), *strrchr(...), *strstr(...),
  *strcasestr(...), *strdup(...), *strndup(...), *strerror(...), *strtok(...), *strtok_r(...),
  *strsep(...), *strptime(...), *getenv(...), *getcwd(...), *fgets(...), *realpath(...),
  *basename(...), *dirname(...), *mkdtemp(...), *inet_ntop(...);
size_t strlen(...), strnlen(...), strspn(...), strcspn(...), fread(...), fwrite(...), strftime(...),
  strtoul(...), strtoull(...);
ssize_t read(...), write(...), pread(...), pwrite(...), readv(...), writev(...), send(...),
  recv(...), getline(...), readlink(...);
long strtol(...), strtoll(...), atol(...), ftell(...), lseek(...), time(...), timegm(...),
  sysconf(...), random(...);
double strtod(...), atof(...), floor(...), ceil(...), round(...), sqrt(...), pow(...), fabs(...),
  log(...), exp(...);
int printf(...), fprintf(...), sprintf(...), snprintf(...), asprintf(...), vsnprintf(...),
  vasprintf(...), vfprintf(...), sscanf(...), puts(...), fputs(...), fclose(...), fflush(...),
  fileno(...), isatty(...), strcmp(...), strncmp(...), strcasecmp(...), strncasecmp(...),
  memcmp(...), atoi(...), open(...), close(...), dup(...), dup2(...), access(...), stat(...),
  lstat(...), fstat(...), fsync(...), ftruncate(...), unlink(...), remove(...), rename(...),
  mkdir(...), rmdir(...), chdir(...), mkstemp(...), scandir(...), munmap(...), pipe(...),
  socket(...), bind(...), listen(...), accept(...), connect(...), select(...), poll(...),
  epoll_create1(...), epoll_ctl(...), epoll_wait(...), inet_pton(...), wait(...), kill(...),
  getpid(...), getopt(...), getopt_long(...), setenv(...), unsetenv(...), sleep(...), usleep(...),
  nanosleep(...), gettimeofday(...), clock_gettime(...), rand(...), isalpha(...), isdigit(...),
  isspace(...), isnan(...), isinf(...), tolower(...), toupper(...), pthread_create(...),
  pthread_join(...), pthread_once(...), pthread_key_create(...), pthread_setspecific(...),
  pthread_mutex_init(...), pthread_mutex_destroy(...), pthread_mutex_lock(...),
  pthread_mutex_unlock(...);
void free(...), exit(...), abort(...), assert(...), qsort(...), perror(...);

int INT_MIN, INT_MAX, INT32_MIN, INT32_MAX, EOF, errno;
unsigned UINT_MAX, UINT32_MAX, UINT32_C(...);
long LONG_MIN, LONG_MAX, INT64_MIN, INT64_MAX, INT64_C(...);
unsigned long ULONG_MAX, UINT64_MAX, SIZE_MAX, UINT64_C(...);
long long LLONG_MIN, LLONG_MAX;
unsigned long long ULLONG_MAX;
float FLT_MIN, FLT_MAX, FLT_EPSILON, INFINITY, NAN;
double DBL_MIN, DBL_MAX, DBL_EPSILON, HUGE_VAL;
