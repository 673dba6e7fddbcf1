#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

namespace kerf::host::http {

/// An amount that all clients draw on. Safe for all threads. It outlives its shares.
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

        /// False, and the share stays as it is, if too little is left.
        bool grow_to(size_t amount) {
            size_t left = source_->left_;
            do {
                if (left + amount_ < amount) return false;
            } while (!source_->left_.compare_exchange_weak(left, left + amount_ - amount));
            amount_ = amount;
            return true;
        }

    private:
        Allowance* source_ = nullptr;
        size_t amount_ = 0;
    };

    explicit Allowance(size_t amount) : left_(amount) {}

private:
    std::atomic<size_t> left_;
};

}  // namespace kerf::host::http
