package kotlin.time

class Duration : Comparable<Duration> {
  fun plus(other: Duration): Duration
  fun minus(other: Duration): Duration
  fun times(scale: Number): Duration
  val inWholeMilliseconds: Long
  companion object {
    val ZERO: Duration
    val INFINITE: Duration
    val Number.nanoseconds: Duration
    val Number.microseconds: Duration
    val Number.milliseconds: Duration
    val Number.seconds: Duration
    val Number.minutes: Duration
    val Number.hours: Duration
    val Number.days: Duration
  }
}
fun measureTime(block: () -> Unit): Duration
