// The types that the language itself has. A name that starts with `$` cannot be written in a
// program. `$complete` marks a type that lists all its members. A promotion is inheritance, any
// other conversion is a constructor, and `$combine` is every arithmetic operator.

struct $Any {};
struct $ReadOnly { int $complete; };
struct $Temporary { int $complete; };
struct $Reference { int $complete; };
struct $Copy { int $complete; };
struct $Primitive { int $complete; };
struct $void : $Primitive { int $complete; };
template <class T> struct $Array {};

struct $Number : $Primitive { int $complete; };
struct $int : $Number {
  int $complete; $int($Number); int $combine(int); template <class T> T $combine(T);
};
struct $uint : $Number {
  int $complete; $uint($Number); unsigned $combine($Number); double $combine(double);
};
struct $long : $Number {
  int $complete; $long($Number); long $combine($Number); double $combine(double);
};
struct $ulong : $Number {
  int $complete; $ulong($Number); unsigned long $combine($Number); double $combine(double);
};
struct $llong : $Number {
  int $complete; $llong($Number); long long $combine($Number); double $combine(double);
};
struct $ullong : $Number {
  int $complete; $ullong($Number); unsigned long long $combine($Number); double $combine(double);
};
struct $double : $Number { int $complete; $double($Number); double $combine($Number); };
struct $ldouble : $Number { int $complete; $ldouble($Number); long double $combine($Number); };
struct $float : $double { int $complete; $float($Number); };
struct $char : $int { int $complete; $char($Number); };
struct $schar : $int { int $complete; $schar($Number); };
struct $uchar : $int { int $complete; $uchar($Number); };
struct $short : $int { int $complete; $short($Number); };
struct $ushort : $int { int $complete; $ushort($Number); };
struct $bool : $int { int $complete; $bool($Number); $bool($Address); };
struct $Zero : $int { int $complete; };
struct $Null { int $complete; };

// `void *`
struct $Address { int $complete; $Address($Null); $Address($Zero); };
// An array is a pointer too.
template <class T> struct $Pointer : $Address {
  int $complete; T $pointee; $Pointer($Null); $Pointer($Zero);
  T operator[](long); T *begin(); T *$combine($Number); long $combine($Address);
};

