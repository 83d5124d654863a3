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
struct $wchar_t : $int { int $complete; $wchar_t($Number); };
typedef $wchar_t wchar_t;
struct $char16_t : $int { int $complete; $char16_t($Number); };
typedef $char16_t char16_t;
struct $char32_t : $int { int $complete; $char32_t($Number); };
typedef $char32_t char32_t;
struct $char8_t : $int { int $complete; $char8_t($Number); };
typedef $char8_t char8_t;

void *malloc(...); void *calloc(...); void *realloc(...); void *memcpy(...); void *memmove(...);
void *memset(...); void *memchr(...); void *bsearch(...); void *mmap(...);
char *strcpy(...); char *strncpy(...); char *strcat(...); char *strchr(...); char *strrchr(...);
char *strstr(...); char *strdup(...); char *strndup(...); char *strerror(...); char *strtok(...);
char *getenv(...); char *getcwd(...); char *fgets(...);
size_t strlen(...); size_t strnlen(...); size_t strspn(...); size_t strcspn(...);
size_t fread(...); size_t fwrite(...); size_t strftime(...);
ssize_t read(...); ssize_t write(...); ssize_t send(...); ssize_t recv(...);
long strtol(...); long atol(...); long ftell(...); long time(...);
double strtod(...); double atof(...); double floor(...); double ceil(...); double sqrt(...);
double pow(...); double fabs(...); double log(...); double exp(...);
int printf(...); int fprintf(...); int sprintf(...); int snprintf(...); int vsnprintf(...);
int vfprintf(...); int sscanf(...); int puts(...); int fputs(...); int fclose(...);
int fflush(...); int strcmp(...); int strncmp(...); int strcasecmp(...); int strncasecmp(...);
int memcmp(...); int atoi(...); int open(...); int close(...); int stat(...); int fstat(...);
int unlink(...); int remove(...); int rename(...); int mkdir(...); int pipe(...); int socket(...);
int bind(...); int listen(...); int accept(...); int connect(...); int select(...); int poll(...);
int wait(...); int kill(...); int getopt(...); int rand(...); int isalpha(...); int isdigit(...);
int isspace(...); int tolower(...); int toupper(...);
void free(...); void exit(...); void abort(...); void assert(...); void qsort(...);
void perror(...);

