#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

namespace kerf::indexing {

/// How much of something, such as memory or watches, all trees together may use. Safe for all threads.
class Allowance {
public:
    /// A part of it, given back on destruction. False if it was refused.
    class Lease {
    public:
        Lease() = default;
        Lease(Lease&& other) noexcept : from_(std::exchange(other.from_, nullptr)), amount_(other.amount_) {}
        Lease& operator=(Lease&& other) noexcept {
            std::swap(from_, other.from_);
            std::swap(amount_, other.amount_);
            return *this;
        }
        ~Lease() {
            if (from_ != nullptr) from_->left_ += amount_;
        }

        explicit operator bool() const { return from_ != nullptr; }

    private:
        friend class Allowance;
        Lease(Allowance& from, size_t amount) : from_(&from), amount_(amount) {}

        Allowance* from_ = nullptr;
        size_t amount_ = 0;
    };

    explicit Allowance(size_t total) : total_(total), left_(total) {}

    size_t total() const { return total_; }
    size_t left() const { return left_; }

    /// Refuses unless `to_spare` would be left afterwards.
    Lease take(size_t amount, size_t to_spare = 0) {
        for (size_t left = left_; left >= amount + to_spare;) {
            if (left_.compare_exchange_weak(left, left - amount)) return {*this, amount};
        }
        return {};
    }

private:
    size_t total_;
    std::atomic<size_t> left_;
};

}  // namespace kerf::indexing
