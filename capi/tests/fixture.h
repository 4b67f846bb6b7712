// A small match that every test starts from, 100 km from the world's zero.
//
// The shooter stands at the origin. The target stands 1,000 along X, and moves 10 along Y in each of 30 ticks. Each has
// a head, a ball of radius 10 at a height of 170, and a body, a box that reaches 20 each way and from 60 to 140.
#pragma once

#include <hitreg.h>

#define SHOOTER 9
#define TARGET 7000000000
#define STRANGER 5
#define NOW (29 / 60.0)

enum { RIFLE, SHOTGUN, ROCKET, TRACED, WEAPON_COUNT };

typedef struct {
    HitregWeapon weapons[WEAPON_COUNT];
    HitregRulebook rulebook;
    HitregLayout* layout;
    HitregWorld* world;
    // It has taken command 0, which drew `view`.
    HitregReferee* referee;
    HitregPlayback* playback;
    HitregArmoury* armoury;
    HitregRecordWriter* writer;
    HitregNotes* notes;
    char record[64];
    // Halfway from tick 24 to tick 25, when the target's head is at `head`.
    HitregView view;
    HitregViewpoint viewpoint;
    HitregVec3 eye;
    HitregVec3 head;
    HitregMuzzleZone zone;
    // The rifle, aimed at that head, and the claim of its hit.
    HitregTrigger trigger;
    HitregClaim claim;
} Match;

void run_test(void (*test)(Match*));
void test_answers(void);
void test_bad_arguments(void);
void test_ends(void);

// Relative to the origin.
HitregVec3 at(double x, double y, double z);
HitregTransform standing_at(double x, double y);
bool is_near(HitregVec3 a, HitregVec3 b);

void expect(bool is_true, const char* file, int line);
void expect_status(HitregStatus got, HitregStatus wanted, const char* words, const char* file, int line);

#define EXPECT(condition) expect(condition, __FILE__, __LINE__)
#define OK(call) expect_status(call, HITREG_STATUS_OK, "", __FILE__, __LINE__)
// `words` must be in the failure's message, or be its code.
#define FAILS(status, words, call) expect_status(call, HITREG_STATUS_##status, words, __FILE__, __LINE__)
