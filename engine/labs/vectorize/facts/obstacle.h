#pragma once

#include <string>

namespace passwalk::vectorize {

/// Below this, LLVM allows no remainder loop, and masks the last lanes instead.
inline constexpr int fewTrips = 16;

/// Something in a loop that the vectorizer may object to. Its remarks tell whether it did.
struct Obstacle {
  enum class Kind {
    // `subject` is read again in each iteration, because `other` may write to it.
    ReloadedBound,
    ReloadedAddress,
    ReloadedValue,
    // The loop's end depends on `subject`.
    EarlyExit,
    FailingCheck,
    EndInData,
    /// `subject` is the loop's condition, if that is known, and `other` its float counter, if any.
    Uncounted,
    // `subject` is the call.
    Call,
    /// The body of `other` is not in the file.
    OutsideCall,
    /// `other` is of the C library, of which a flag says to assume nothing.
    UnknownLibrary,
    /// `-ftrapv` tests `subject` for overflow.
    OverflowTest,
    /// `other` is marked `noinline`.
    KeptCall,
    PointerCall,
    Assembly,
    /// The library's routine for a complex product or quotient.
    ComplexCall,
    /// A container may have to move to a larger block.
    Growth,
    MathCall,
    /// `subject` is `memcpy` or the like, and `other` the line of the loop that it replaced.
    ReplacedLoop,
    /// The user's own `memcpy`, or the copy of a struct.
    BlockCopy,
    /// The access `subject` is of a vector already.
    SmallVector,
    /// Float arithmetic that must heed the rounding mode, or raise each exception.
    StrictFloats,
    Volatile,
    // `subject` and `other` touch one cell, `distance` iterations apart; `subject` does so first.
    ReadAfterWrite,
    WriteAfterAccess,
    /// Vectors would be correct, but slow.
    Forwarding,
    /// `subject` is one cell throughout, in the array that `other` uses too.
    FixedCell,
    /// `subject` is one cell that is read and written. `other`, if any, may be that cell too.
    UpdatedCell,
    /// `subject` is an element of a `std::vector<bool>`.
    PackedBits,
    UnknownDistance,
    /// The data picks the cell of `subject`, in the array that `other` uses too.
    Scattered,
    /// The cells of `subject` have no known range, to hold against those of `other`.
    UnknownRange,
    /// `subject` is written in every iteration, and `other` may be the same cell.
    SharedCell,
    /// The overlap check fails once it covers the outer loop too, which moves `subject` backwards.
    HoistedCheck,
    /// A hint on the loop sets its width to 1.
    Forbidden,
    // What makes vector code dear. `subject` is the access or the operation.
    GuardedValue,
    Gather,
    Stride,
    Division,
    /// A branch that goes the same way in every iteration.
    SteadyBranch,
    GuardedStore,
    GuardedLoad,
    /// `subject` is a `long double` or the like.
    WideNumber,
    /// The loop runs at most `distance` times.
    FewTrips
  };

  Kind kind = Kind::Call;
  std::string subject;
  std::string other;
  int line = 0;
  /// 0 if it is no constant.
  int distance = 0;
  /// The header phi that only holds a reloaded `subject`, or -1.
  int phi = -1;
  /// `subject` is a store, or for a reload, `other` is.
  bool stores = false;
  /// What is reloaded is the result of a call, such as `strlen(s)`.
  bool isCall = false;
  /// The store adds a constant to its cell, which makes sense only if cells come up again.
  bool counts = false;
  /// LLVM knows a version of this math function in glibc's vector library.
  bool isInVectorLibrary = false;
};

} // namespace passwalk::vectorize
