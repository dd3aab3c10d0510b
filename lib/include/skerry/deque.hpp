// A double-ended queue of fixed capacity, for one thread on the host or in a kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

#ifdef __CUDACC__
#define SKERRY_ANYWHERE __host__ __device__
#else
#define SKERRY_ANYWHERE
#endif

namespace skerry {
namespace detail {

// A position in a `Sequence`, which may be const, reached through its `operator[]`.
template <class Sequence>
class index_iterator {
 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = typename Sequence::value_type;
  using difference_type = std::ptrdiff_t;
  using pointer = std::conditional_t<std::is_const_v<Sequence>, const value_type*, value_type*>;
  using reference = std::remove_pointer_t<pointer>&;

  index_iterator() = default;
  SKERRY_ANYWHERE index_iterator(Sequence* items, difference_type index) noexcept
      : items_(items), index_(index) {}
  template <class Mutable>
    requires std::is_same_v<const Mutable, Sequence>
  SKERRY_ANYWHERE index_iterator(index_iterator<Mutable> other) noexcept
      : items_(other.items_), index_(other.index_) {}

  SKERRY_ANYWHERE reference operator[](difference_type n) const noexcept {
    return (*items_)[static_cast<typename Sequence::size_type>(index_ + n)];
  }
  SKERRY_ANYWHERE reference operator*() const noexcept { return (*this)[0]; }
  SKERRY_ANYWHERE pointer operator->() const noexcept { return &**this; }

  // clang-format off
  using self = index_iterator;
  SKERRY_ANYWHERE self& operator+=(difference_type n) noexcept { index_ += n; return *this; }
  SKERRY_ANYWHERE self& operator-=(difference_type n) noexcept { return *this += -n; }
  SKERRY_ANYWHERE self& operator++() noexcept { return *this += 1; }
  SKERRY_ANYWHERE self& operator--() noexcept { return *this -= 1; }
  SKERRY_ANYWHERE self operator++(int) noexcept { return {items_, index_++}; }
  SKERRY_ANYWHERE self operator--(int) noexcept { return {items_, index_--}; }
  SKERRY_ANYWHERE friend self operator+(self a, difference_type n) noexcept { return a += n; }
  SKERRY_ANYWHERE friend self operator+(difference_type n, self a) noexcept { return a += n; }
  SKERRY_ANYWHERE friend self operator-(self a, difference_type n) noexcept { return a -= n; }
  SKERRY_ANYWHERE friend difference_type operator-(self a, self b) noexcept { return a.index_ - b.index_; }

  // The result of `<=>` is a type of the standard library, whose functions a kernel may not call.
  SKERRY_ANYWHERE friend bool operator==(self a, self b) noexcept { return a.index_ == b.index_; }
  SKERRY_ANYWHERE friend bool operator<(self a, self b) noexcept { return a.index_ < b.index_; }
  SKERRY_ANYWHERE friend bool operator>(self a, self b) noexcept { return b < a; }
  SKERRY_ANYWHERE friend bool operator<=(self a, self b) noexcept { return !(b < a); }
  SKERRY_ANYWHERE friend bool operator>=(self a, self b) noexcept { return !(a < b); }
  // clang-format on

 private:
  friend class index_iterator<const Sequence>;

  Sequence* items_ = nullptr;
  difference_type index_ = 0;
};

}  // namespace detail

/// A ring over slots that the caller provides, in host, local, shared or global memory. It never
/// allocates or synchronises, and every operation takes constant time. Only the `try_` forms check
/// anything; breaking another's precondition is undefined.
///
/// A copy refers to the same slots, so use only one of the two once either has changed. Items never
/// move: a reference lasts until its item is removed, and an iterator until the size changes.
template <class T>
class deque {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>);

 public:
  using value_type = T;
  using size_type = std::uint32_t;
  using iterator = detail::index_iterator<deque>;
  using const_iterator = detail::index_iterator<const deque>;

  /// Has no slots, so it is both empty and full.
  deque() = default;

  /// An empty deque over `slots[0]`, `slots[stride]`, ..., `slots[(capacity - 1) * stride]`, which
  /// need no initial values. It touches nothing between them. Needs `capacity` below 2^31, and
  /// `stride` at least 1 with `stride * sizeof(T)` below 2^32.
  ///
  /// In shared or global memory, give thread t of n `deque(storage + t, capacity, n)`: a warp then
  /// touches neighbouring addresses, which is many times faster than a run of slots for each.
  SKERRY_ANYWHERE deque(T* slots, size_type capacity, size_type stride = 1) noexcept
      : slots_(slots),
        capacity_(capacity),
        stride_bytes_(static_cast<size_type>(stride * sizeof(T))) {}

  [[nodiscard]] SKERRY_ANYWHERE size_type capacity() const noexcept { return capacity_; }
  [[nodiscard]] SKERRY_ANYWHERE size_type size() const noexcept { return size_; }
  [[nodiscard]] SKERRY_ANYWHERE bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] SKERRY_ANYWHERE bool full() const noexcept { return size_ == capacity_; }
  SKERRY_ANYWHERE void clear() noexcept { head_ = tail_ = size_ = 0; }

  /// Item `i`, counted from the front. Needs `i < size()`.
  SKERRY_ANYWHERE T& operator[](size_type i) noexcept { return slot(wrap(head_ + i)); }
  SKERRY_ANYWHERE const T& operator[](size_type i) const noexcept { return slot(wrap(head_ + i)); }

  /// These need `!empty()`.
  [[nodiscard]] SKERRY_ANYWHERE T& front() noexcept { return slot(head_); }
  [[nodiscard]] SKERRY_ANYWHERE const T& front() const noexcept { return slot(head_); }
  [[nodiscard]] SKERRY_ANYWHERE T& back() noexcept { return slot(before(tail_)); }
  [[nodiscard]] SKERRY_ANYWHERE const T& back() const noexcept { return slot(before(tail_)); }

  /// Needs `!full()`.
  SKERRY_ANYWHERE void push_front(T item) noexcept {
    head_ = before(head_);
    slot(head_) = item;
    ++size_;
  }
  /// Needs `!full()`.
  SKERRY_ANYWHERE void push_back(T item) noexcept {
    slot(tail_) = item;
    tail_ = wrap(tail_ + 1);
    ++size_;
  }

  /// Removes the first item and returns it. Needs `!empty()`.
  SKERRY_ANYWHERE T pop_front() noexcept {
    const T& item = slot(head_);
    head_ = wrap(head_ + 1);
    --size_;
    return item;
  }
  /// Removes the last item and returns it. Needs `!empty()`.
  SKERRY_ANYWHERE T pop_back() noexcept {
    tail_ = before(tail_);
    --size_;
    return slot(tail_);
  }

  /// When the deque is full, these change nothing and return false.
  [[nodiscard]] SKERRY_ANYWHERE bool try_push_front(T item) noexcept {
    if (full()) return false;
    push_front(item);
    return true;
  }
  [[nodiscard]] SKERRY_ANYWHERE bool try_push_back(T item) noexcept {
    if (full()) return false;
    push_back(item);
    return true;
  }

  /// When the deque is empty, these leave `item` as it is and return false.
  [[nodiscard]] SKERRY_ANYWHERE bool try_pop_front(T& item) noexcept {
    if (empty()) return false;
    item = pop_front();
    return true;
  }
  [[nodiscard]] SKERRY_ANYWHERE bool try_pop_back(T& item) noexcept {
    if (empty()) return false;
    item = pop_back();
    return true;
  }

  /// From the front to the back, with random access.
  [[nodiscard]] SKERRY_ANYWHERE iterator begin() noexcept { return {this, 0}; }
  [[nodiscard]] SKERRY_ANYWHERE iterator end() noexcept { return {this, size_}; }
  [[nodiscard]] SKERRY_ANYWHERE const_iterator begin() const noexcept { return {this, 0}; }
  [[nodiscard]] SKERRY_ANYWHERE const_iterator end() const noexcept { return {this, size_}; }

 private:
  SKERRY_ANYWHERE static size_type smaller(size_type a, size_type b) noexcept {
    return a < b ? a : b;
  }

  // An unsigned difference that would be negative is larger than any place, so a minimum closes the
  // ring with no division and no branch. `place` is below twice the capacity.
  [[nodiscard]] SKERRY_ANYWHERE size_type wrap(size_type place) const noexcept {
    return smaller(place, place - capacity_);
  }
  [[nodiscard]] SKERRY_ANYWHERE size_type before(size_type place) const noexcept {
    return smaller(place - 1, capacity_ - 1);
  }

  // With the stride in bytes, an address is one multiply-add.
  [[nodiscard]] SKERRY_ANYWHERE T& slot(size_type place) const noexcept {
    return *reinterpret_cast<T*>(reinterpret_cast<char*>(slots_) +
                                 std::size_t{place} * stride_bytes_);
  }

  T* slots_ = nullptr;
  size_type capacity_ = 0;
  size_type stride_bytes_ = 0;
  // The front's place, and the place after the back. Each end has its own, so that work at one
  // never waits for the other. They are equal when the deque is empty and when it is full.
  size_type head_ = 0;
  size_type tail_ = 0;
  size_type size_ = 0;
};

}  // namespace skerry

#undef SKERRY_ANYWHERE
