// Plays an honest match and compares what each client saw with what the server ruled. Then it tries six forgeries.
//
// Usage: hitreg-example [SHOTS [RECORD]]. RECORD is a new file, which gets the first thousand shots or so.

#include <cstdio>
#include <string>

#include "forgeries.hpp"

struct Score {
    size_t seen = 0;
    size_t confirmed = 0;
    size_t disagreements = 0;
    double furthest_from_edge = 0;

    void Add(const Ruling& ruling, const std::vector<Bullet>& bullets) {
        for (size_t pellet = 0; pellet < bullets.size(); ++pellet) {
            std::optional<Part> ruled;
            if (ruling.refusal.empty() && ruling.verdicts.at(pellet).kind == HITREG_VERDICT_KIND_HIT) {
                const HitregImpact& hit = ruling.verdicts[pellet].impact;
                ruled = Part{static_cast<int>(hit.id), static_cast<int>(hit.hitbox_index)};
            }
            const Bullet& bullet = bullets[pellet];
            seen += bullet.hit.has_value();
            confirmed += bullet.hit && bullet.hit == ruled;
            if (bullet.hit == ruled) continue;
            const double distance = DistanceToEdge(bullet.legs);
            std::printf("  player %d, command %u, bullet %zu: %.5f cm from an edge %s\n", ruling.shooter,
                        ruling.command, pellet, distance, ruling.refusal.c_str());
            furthest_from_edge = std::max(furthest_from_edge, distance);
            ++disagreements;
        }
    }
};

static Owned<HitregRecordWriter> OpenRecord(const char* path) {
    if (!path) return {nullptr, hitreg_record_writer_destroy};
    HitregRecordSettings settings = hitreg_default_record_settings();
    settings.path = path;
    settings.name_of = [](void*, HitregId id) { return std::array{"red", "green", "blue", "gold"}[id % PLAYERS]; };
    return Make(hitreg_record_writer_create, hitreg_record_writer_destroy, &settings);
}

static bool PlayHonestly(size_t shots, const char* record) {
    const Owned<HitregRecordWriter> writer = OpenRecord(record);
    Match match;
    Score score;
    size_t refused_pulls = 0;
    const auto keep_score = [&] {
        for (const Ruling& ruling : std::exchange(match.server.rulings, {})) {
            const auto claim = match.seats[ruling.shooter].client.claimed.extract(ruling.command);
            if (claim) score.Add(ruling, claim.mapped());
            refused_pulls += !claim;
        }
    };
    while (match.Shots() < shots) {
        match.server.RecordTo(match.Shots() < 1000 ? writer.get() : nullptr);
        match.Tick();
        keep_score();
    }
    match.CeaseFire();
    keep_score();

    size_t unanswered = 0;
    for (const Match::Seat& seat : match.seats) unanswered += seat.client.claimed.size();
    const double percent = 100.0 * static_cast<double>(score.confirmed) / static_cast<double>(score.seen);
    std::printf("%zu shots: %zu of %zu seen hits were confirmed in the same box (%.4f%%)\n", match.Shots(),
                score.confirmed, score.seen, percent);
    std::printf("%zu disagreements, at most %.5f cm from an edge\n", score.disagreements, score.furthest_from_edge);
    std::printf("%zu trigger pulls were refused, and %zu claims had no answer\n", refused_pulls, unanswered);
    return percent >= 99.9 && score.furthest_from_edge <= 0.1 && refused_pulls + unanswered == 0;
}

static bool IsAlwaysRefused(const Forgery& forgery) {
    Match match;
    match.forge = forgery.forge;
    while (match.Shots() < 300) match.Tick();
    match.CeaseFire();
    int refused = 0;
    for (const Ruling& ruling : match.server.rulings) refused += ruling.refusal == forgery.refusal;
    std::printf("%d of %d refused as %s: %s\n", refused, match.lies, forgery.refusal, forgery.name);
    return refused > 0 && refused == match.lies;
}

int main(int count, char** arguments) try {
    const size_t shots = count > 1 ? std::strtoul(arguments[1], nullptr, 10) : 100000;
    if (shots == 0 || count > 3) throw std::runtime_error("usage: hitreg-example [SHOTS [RECORD]]");
    bool is_right = PlayHonestly(shots, count > 2 ? arguments[2] : nullptr);
    for (const Forgery& forgery : Forgeries()) is_right &= IsAlwaysRefused(forgery);
    return is_right ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
