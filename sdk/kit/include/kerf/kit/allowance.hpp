#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

namespace kerf::kit {

/// An amount of something, such as memory, that many holders draw on. Safe for all threads. It outlives its shares.
class Allowance {
public:
    /// What one holder has taken, and gives back at its end.
    class Share {
    public:
        Share() = default;
        explicit Share(Allowance& source) : source_(&source) {}
        Share(Share&& other) noexcept : source_(other.source_), amount_(std::exchange(other.amount_, 0)) {}
        Share& operator=(Share&& other) noexcept {
            std::swap(source_, other.source_);
            std::swap(amount_, other.amount_);
            return *this;
        }
        ~Share() {
            if (amount_ > 0) source_->left_ += amount_;
        }

        /// False, and the share stays as it is, unless `to_spare` would be left afterwards.
        bool grow_to(size_t amount, size_t to_spare = 0) {
            size_t left = source_->left_;
            do {
                if (left + amount_ < amount + to_spare) return false;
            } while (!source_->left_.compare_exchange_weak(left, left + amount_ - amount));
            amount_ = amount;
            return true;
        }
        explicit operator bool() const { return amount_ > 0; }

    private:
        Allowance* source_ = nullptr;
        size_t amount_ = 0;
    };

    explicit Allowance(size_t total) : total_(total), left_(total) {}
    size_t total() const { return total_; }
    size_t left() const { return left_; }

    /// An empty share if it is refused.
    Share take(size_t amount, size_t to_spare = 0) {
        Share share(*this);
        share.grow_to(amount, to_spare);
        return share;
    }

private:
    const size_t total_;
    std::atomic<size_t> left_;
};

}  // namespace kerf::kit
