// Plays an honest match and compares what each client saw with what the server ruled. Then it tries two lies.
//
// Usage: hitreg-example [SHOTS [RECORD]]. RECORD is a new file, which gets the first thousand shots or so.

#include <cstdio>

#include "match.hpp"

struct Score {
    size_t seen = 0;
    size_t confirmed = 0;
    size_t disagreements = 0;
    double furthest_from_edge = 0;

    void TakeFrom(Match& match) {
        for (Client& client : match.clients) {
            for (const Bullet& bullet : std::exchange(client.judged, {})) Add(bullet);
        }
    }

    void Add(const Bullet& bullet) {
        seen += bullet.seen.has_value();
        confirmed += bullet.seen && bullet.seen == bullet.ruled;
        if (bullet.seen == bullet.ruled) return;
        furthest_from_edge = std::max(furthest_from_edge, DistanceToEdge(bullet.legs));
        ++disagreements;
    }
};

static bool PlayHonestly(size_t shots, const char* record) {
    Match match;
    Score score;
    match.server.KeepRecords(record);
    while (match.Shots() < shots) {
        if (match.Shots() >= 1000) match.server.KeepRecords(nullptr);
        match.Frame();
        score.TakeFrom(match);
    }
    match.CeaseFire();
    score.TakeFrom(match);

    size_t refused = 0;
    for (const auto& [code, count] : match.server.refusals) refused += count;
    size_t unanswered = 0;
    for (const Client& client : match.clients) unanswered += client.claimed.size();
    const double percent = 100.0 * static_cast<double>(score.confirmed) / static_cast<double>(score.seen);
    std::printf("%zu shots: %zu of %zu seen hits were confirmed in the same box (%.4f%%)\n", match.Shots(),
                score.confirmed, score.seen, percent);
    std::printf("%zu disagreements, at most %.5f cm from an edge\n", score.disagreements, score.furthest_from_edge);
    std::printf("%zu shots were refused, and %zu claims had no answer\n", refused, unanswered);
    return percent >= 99.9 && score.furthest_from_edge <= 0.1 && refused + unanswered == 0;
}

static void PlayWithLiar(Match& match, Lie lie) {
    match.clients[0].lie = lie;
    while (match.Shots() < 300) match.Frame();
    match.CeaseFire();
}

static bool RefusesFarMuzzles() {
    Match match;
    PlayWithLiar(match, Lie::FAR_MUZZLE);
    const size_t refused = match.server.refusals["far-muzzle"];
    std::printf("%zu of %zu shots from halfway to their target were refused\n", refused, match.clients[0].shots);
    return refused > 0 && refused == match.clients[0].shots;
}

static bool CountsNoClaimedMiss() {
    Match match;
    PlayWithLiar(match, Lie::CLAIM_MISSES);
    size_t misses = 0;
    size_t counted = 0;
    for (const Bullet& bullet : match.clients[0].judged) {
        misses += !bullet.seen;
        counted += !bullet.seen && bullet.ruled;
    }
    std::printf("%zu of %zu misses that were claimed counted as hits\n", counted, misses);
    return misses > 0 && counted == 0;
}

int main(int count, char** arguments) try {
    const size_t shots = count > 1 ? std::strtoul(arguments[1], nullptr, 10) : 100000;
    if (shots == 0 || count > 3) throw std::runtime_error("usage: hitreg-example [SHOTS [RECORD]]");
    const bool is_exact = PlayHonestly(shots, count > 2 ? arguments[2] : nullptr);
    return is_exact && RefusesFarMuzzles() && CountsNoClaimedMiss() ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
