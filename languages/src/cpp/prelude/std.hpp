// The C++ library, as far as it carries types. A function that takes `...` stands for all its
// overloads. `$make` is what a function that returns the type has constructed.

namespace std {
template <class T> struct numeric_limits {
  static T min(), max(), lowest(), epsilon(), infinity(), quiet_NaN(), signaling_NaN(), denorm_min();
};

typedef unsigned long size_t, uint64_t, uintptr_t;
typedef long ptrdiff_t, int64_t, intptr_t, streamsize;
typedef unsigned uint32_t;
typedef int int32_t;
typedef unsigned short uint16_t;
typedef unsigned char uint8_t;
typedef $Null nullptr_t;
size_t strlen(...);

template <class T> T move(T value);
template <class T> T forward(T value);
template <class T> T declval();
template <class T> T min(T one, ...);
template <class T> T max(T one, ...);
template <class T> T exchange(T place, ...);
template <class T> T ref(T value);
template <class T> T cref(T value);
template <class T> T *addressof(T value);
template <class T> T get(...);
template <class T> T *get_if(...);
template <class T> T any_cast(...);
template <class I> I find(I first, ...);
template <class I> I find_if(I first, ...);
template <class I> I lower_bound(I first, ...);
template <class I> I upper_bound(I first, ...);
template <class I> I min_element(I first, ...);
template <class I> I max_element(I first, ...);
template <class I> I next(I from, ...);
template <class I> I prev(I from, ...);

template <class A, class B> struct pair { A first; B second; };
template <class A, class B> pair<A, B> make_pair(A first, B second);

template <class T> struct $Iterator { T $pointee; $Iterator operator+(...); T operator[](...); };
template <class T> struct $Reverse { T $pointee; $Reverse operator+(...); $Iterator<T> base(); };
template <class T> struct $Range {
  typedef T value_type, reference, const_reference;
  typedef unsigned long size_type;
  typedef $Iterator<T> iterator, const_iterator;
  typedef $Reverse<T> reverse_iterator, const_reverse_iterator;
  iterator begin(); iterator end(); iterator cbegin(); iterator cend();
  reverse_iterator rbegin(); reverse_iterator rend(); iterator erase(...);
  size_t size(); bool empty();
};
template <class T> struct $Sequence : $Range<T> {
  T operator[](...); T at(...); T front(); T back(); T top(); T *data(); T emplace_back(...);
  $Iterator<T> insert(...);
};
template <class T> struct initializer_list : $Range<T> {};
template <class T> struct vector : $Sequence<T> {};
template <class T> struct array : $Sequence<T> {};
template <class T> struct deque : $Sequence<T> {};
template <class T> struct list : $Sequence<T> {};
template <class T> struct forward_list : $Sequence<T> {};
template <class T> struct span : $Sequence<T> { template <class R> span(R range); };
template <class T> struct stack : $Sequence<T> {};
template <class T> struct queue : $Sequence<T> {};
template <class T> struct priority_queue : $Sequence<T> {};

template <class T> struct $Set : $Range<T> {
  $Iterator<T> find(...); $Iterator<T> lower_bound(...); $Iterator<T> upper_bound(...);
  pair<$Iterator<T>, bool> insert(...); pair<$Iterator<T>, bool> emplace(...);
  pair<$Iterator<T>, $Iterator<T>> equal_range(...); size_t count(...);
};
template <class K, class V> struct $Map : $Set<pair<K, V>> {
  typedef K key_type; typedef V mapped_type;
  V operator[](...); V at(...); pair<$Iterator<pair<K, V>>, bool> try_emplace(...);
};
template <class T> struct set : $Set<T> {};
template <class T> struct multiset : $Set<T> {};
template <class T> struct unordered_set : $Set<T> {};
template <class K, class V> struct map : $Map<K, V> {};
template <class K, class V> struct multimap : $Map<K, V> {};
template <class K, class V> struct unordered_map : $Map<K, V> {};

template <class C> struct basic_string : $Sequence<C> {
  basic_string(C *text);
  C *c_str(); size_t length(); size_t find(...); size_t rfind(...); int compare(...);
  basic_string substr(...); basic_string append(...); basic_string assign(...);
  basic_string operator+(...);
};
template <class C> struct basic_string_view : $Sequence<C> {
  basic_string_view(C *text); basic_string_view(basic_string<C> text);
  size_t length(); size_t find(...); basic_string_view substr(...);
};
typedef basic_string<char> string;
typedef basic_string<wchar_t> wstring;
typedef basic_string_view<char> string_view;
string to_string(...);

struct istream {};
struct ostream { ostream operator<<(...); };
struct iostream : istream, ostream {};
struct ifstream : istream {};
struct ofstream : ostream {};
struct fstream : iostream {};
struct istringstream : istream { string str(); };
struct ostringstream : ostream { string str(); };
struct stringstream : iostream { string str(); };
istream cin;
ostream cout, cerr, clog;

template <class T> struct unique_ptr {
  unique_ptr($Null); T $pointee; T $make; T *get(); T *release(); T operator[](...);
};
template <class T> struct shared_ptr {
  shared_ptr($Null); shared_ptr(unique_ptr<T> owner); T $pointee; T $make; T *get();
};
template <class T> struct weak_ptr { weak_ptr(shared_ptr<T> owner); shared_ptr<T> lock(); };
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this(); };
template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class T> shared_ptr<T> static_pointer_cast(...);
template <class T> shared_ptr<T> dynamic_pointer_cast(...);

template <class T> struct optional { optional(T value); T $pointee; T value(); T value_or(...); };
template <class T> struct reference_wrapper { reference_wrapper(T value); T get(); };
template <class T> struct atomic { T load(...); T exchange(...); T fetch_add(...); operator T(); };
template <class T> struct future { T get(); };
template <class F> using function = F;

}
