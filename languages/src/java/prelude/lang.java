// Signatures of the standard library, as far as they carry types. A method without parameters
// stands for all its overloads. A type lists every public supertype, and a class is abstract if
// libraries extend it. `$complete` marks a type that lists all its methods.
package java.lang;
import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

class $Primitive {}
class $void extends $Primitive {}
class $boolean extends $Primitive { Boolean $converted; }
class $double extends $Primitive { Double $converted; }
class $float extends $double { Float $converted; }
class $long extends $float { Long $converted; }
class $int extends $long { Integer $converted; }
class $char extends $int { Character $converted; }
class $short extends $int { Short $converted; }
class $byte extends $short { Byte $converted; }
// What Kotlin can loop through, and has its collection functions for.
interface $Items<T> { int $complete; }
class $Array<T> implements $Items<T>, Cloneable, Serializable {
  int length; T $element(); T[] clone(); Iterator<T> iterator();
}
class $Operators {
  int combine(int a, int b); long combine(long a, long b); float combine(float a, float b);
  double combine(double a, double b); boolean combine(boolean a, boolean b);
  String combine(String a, String b); String combine(String a, Object b);
  String combine(Object a, String b);
}
interface $Annotation extends java.lang.annotation.Annotation {}

class Object {
  int $complete; boolean equals(Object other); int hashCode(); String toString(); Class<?> getClass();
  Object clone(); void finalize(); void notify(); void notifyAll(); void wait();
}
interface Cloneable { int $complete; }
interface AutoCloseable { int $complete; void close(); }
interface Runnable { int $complete; void run(); }
interface Readable { int read(java.nio.CharBuffer buffer); }
interface Appendable {
  Appendable append(char c); Appendable append(CharSequence s);
  Appendable append(CharSequence s, int from, int to);
}
interface Comparable<T> { int $complete; int compareTo(T other); }
interface Iterable<T> extends $Items<T> {
  int $complete; Iterator<T> iterator(); default void forEach(Consumer<T> action);
  default Spliterator<T> spliterator();
}
interface CharSequence extends $Items<Character> {
  int length(); char charAt(int at); CharSequence subSequence(int from, int to);
  boolean isEmpty(); IntStream chars(); IntStream codePoints();
}
class String implements CharSequence, Comparable<String>, Serializable {
  static String valueOf(); static String format(); static String join();
  String substring(); String trim(); String strip(); String toLowerCase(); String toUpperCase();
  String replace(); String replaceAll(); String replaceFirst(); String concat(); String repeat();
  String intern(); String formatted(); String[] split(); char[] toCharArray(); byte[] getBytes();
  int indexOf(); int lastIndexOf(); int codePointAt(); Stream<String> lines();
  boolean startsWith(); boolean endsWith(); boolean contains(); boolean matches();
  boolean equalsIgnoreCase(); boolean isBlank();
}
class StringBuilder implements CharSequence, Appendable, Comparable<StringBuilder>, Serializable {
  StringBuilder append(Object o); StringBuilder append(char c); StringBuilder append(CharSequence s);
  StringBuilder append(CharSequence s, int from, int to); StringBuilder insert(); String substring();
}
abstract class Number implements Serializable {
  byte byteValue(); short shortValue(); int intValue(); long longValue(); float floatValue();
  double doubleValue();
}
class Boolean implements Comparable<Boolean>, Serializable {
  boolean $converted; static Boolean TRUE, FALSE; static Class<Boolean> TYPE;
  static Boolean valueOf(); static boolean parseBoolean(); boolean booleanValue();
}
class Character implements Comparable<Character>, Serializable {
  char $converted; static char MIN_VALUE, MAX_VALUE; static Class<Character> TYPE;
  static Character valueOf(); char charValue();
}
class Byte extends Number implements Comparable<Byte> {
  byte $converted; static byte MIN_VALUE, MAX_VALUE; static Class<Byte> TYPE;
  static Byte valueOf(); static byte parseByte();
}
class Short extends Number implements Comparable<Short> {
  short $converted; static short MIN_VALUE, MAX_VALUE; static Class<Short> TYPE;
  static Short valueOf(); static short parseShort();
}
class Integer extends Number implements Comparable<Integer> {
  int $converted; static int MIN_VALUE, MAX_VALUE; static Class<Integer> TYPE;
  static Integer valueOf(); static int parseInt(); static String toHexString();
}
class Long extends Number implements Comparable<Long> {
  long $converted; static long MIN_VALUE, MAX_VALUE; static Class<Long> TYPE;
  static Long valueOf(); static long parseLong();
}
class Float extends Number implements Comparable<Float> {
  float $converted; static float MIN_VALUE, MAX_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY;
  static Class<Float> TYPE; static Float valueOf(); static float parseFloat();
  static int floatToIntBits();
}
class Double extends Number implements Comparable<Double> {
  double $converted; static double MIN_VALUE, MAX_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY;
  static Class<Double> TYPE; static Double valueOf(); static double parseDouble();
  static long doubleToLongBits();
}
class Math {
  static double PI, E; static double pow(); static double sqrt(); static double floor(); static double ceil();
  static int min(int a, int b); static long min(long a, long b); static double min(double a, double b);
  static int max(int a, int b); static long max(long a, long b); static double max(double a, double b);
  static float min(float a, float b); static float max(float a, float b); static float abs(float a);
  static int abs(int a); static long abs(long a); static double abs(double a);
}
class System {
  static PrintStream out, err; static InputStream in; static long currentTimeMillis();
  static long nanoTime(); static String getProperty(); static Properties getProperties();
  static String lineSeparator();
}
abstract class Enum<E> implements Comparable<E>, Serializable {
  int $complete; static E[] values(); static E valueOf(String name); static <T> T valueOf(Class<T> type, String name);
  String name(); int ordinal(); Class<E> getDeclaringClass();
}
abstract class Record { int $complete; }
class Class<T> implements Type, GenericDeclaration, Serializable {
  static Class<?> forName(); T cast(Object value); T newInstance(); T[] getEnumConstants();
  <U> Class<U> asSubclass(Class<U> type); String getName(); String getSimpleName();
  String getCanonicalName(); int getModifiers(); Class<?> getSuperclass(); Class<?> getComponentType();
  Class<?> getEnclosingClass(); Class<?> getDeclaringClass(); Class<?>[] getInterfaces();
  Type getGenericSuperclass(); Type[] getGenericInterfaces(); ClassLoader getClassLoader();
  Package getPackage();
  Field getField(); Field getDeclaredField(); Field[] getFields(); Field[] getDeclaredFields();
  Method getMethod(); Method getDeclaredMethod(); Method[] getMethods(); Method[] getDeclaredMethods();
  Constructor<T> getConstructor(); Constructor<T> getDeclaredConstructor();
  InputStream getResourceAsStream(); java.net.URL getResource();
}
abstract class ThreadLocal<T> {
  static <S> ThreadLocal<S> withInitial(Supplier<S> supplier); T get();
}
abstract class Thread implements Runnable { static Thread currentThread(); String getName(); }
abstract class Throwable implements Serializable {
  String getMessage(); String getLocalizedMessage(); Throwable getCause();
}
abstract class Error extends Throwable {}
abstract class Exception extends Throwable {}
abstract class RuntimeException extends Exception {}
abstract class AssertionError extends Error {}
abstract class IllegalArgumentException extends RuntimeException {}
abstract class IllegalStateException extends RuntimeException {}
abstract class IndexOutOfBoundsException extends RuntimeException {}
abstract class NullPointerException extends RuntimeException {}
abstract class NumberFormatException extends IllegalArgumentException {}
abstract class UnsupportedOperationException extends RuntimeException {}
class ArithmeticException extends RuntimeException {}
class ArrayStoreException extends RuntimeException {}
class ClassCastException extends RuntimeException {}
class SecurityException extends RuntimeException {}
class NegativeArraySizeException extends RuntimeException {}
class ArrayIndexOutOfBoundsException extends IndexOutOfBoundsException {}
class StringIndexOutOfBoundsException extends IndexOutOfBoundsException {}
class CloneNotSupportedException extends Exception {}
class InterruptedException extends Exception {}
abstract class ReflectiveOperationException extends Exception {}
class ClassNotFoundException extends ReflectiveOperationException {}
class IllegalAccessException extends ReflectiveOperationException {}
class InstantiationException extends ReflectiveOperationException {}
class NoSuchFieldException extends ReflectiveOperationException {}
class NoSuchMethodException extends ReflectiveOperationException {}
abstract class LinkageError extends Error {}
abstract class VirtualMachineError extends Error {}
class InternalError extends VirtualMachineError {}
class OutOfMemoryError extends VirtualMachineError {}
class StackOverflowError extends VirtualMachineError {}
class NoClassDefFoundError extends LinkageError {}
class ExceptionInInitializerError extends LinkageError {}
abstract class ClassLoader {}
class StringBuffer implements CharSequence, Appendable, Comparable<StringBuffer>, Serializable {}
class StackTraceElement implements Serializable {}
class Void {} class Package {} class Module {} class Runtime {} class StrictMath {}
class Process {} class ProcessBuilder {} class ThreadGroup { String getName(); }
@interface Override {} @interface Deprecated {} @interface SuppressWarnings {}
@interface FunctionalInterface {} @interface SafeVarargs {}
