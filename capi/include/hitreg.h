// hitreg: server-side lag compensation for shooters. The manual's page is docs/c.md.
// cbindgen writes this file from capi/src. Licensed under MIT or Apache-2.0.
//
// Calls      Each returns a HitregStatus, except those that cannot fail. On a failure it changes and writes nothing,
//            unless its own comment says so, and hitreg_last_message() gives the cause.
// Objects    Each is made by a create call and ended by a destroy call, which accepts NULL. None holds a pointer to
//            another, so any order will do. Do not use one after it is destroyed.
// Structs    Get each that has a `reserved` field from its hitreg_default function, and then change what you need.
// Pointers   None may be NULL unless its comment says so, or its count is 0. Each must be valid for its type and count,
//            and an output must not overlap another argument. hitreg keeps none but callbacks and their contexts.
// Buffers    A call fills up to `capacity` items and sets `count`. If more are needed, it sets only `count`, and
//            returns HITREG_STATUS_SHORT_BUFFER.
// Callbacks  They run on the calling thread, before the call returns. They must not throw or jump out.
// Threads    Any thread may make any call. Calls may share an object at one time if each takes it as const. A call that
//            would break this rule, from another thread or from a callback, returns HITREG_STATUS_BUSY at once. A
//            destroy call must not race with another.
// Units      Times are in seconds. Lengths are in your own unit, and any axis may be up. The defaults are Unreal's:
//            centimetres, with Z up. Text is UTF-8.

#ifndef HITREG_H
#define HITREG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The version of this header: 10,000 times the major, plus 100 times the minor, plus the patch.
#define HITREG_VERSION 300

// The most hitboxes in a layout.
#define HITREG_MAX_HITBOXES 128

// The bytes that hold the name of a hitbox or of a hit group, with the zero that ends it.
#define HITREG_NAME_SIZE 64

// The id that names nobody.
#define HITREG_NOBODY UINT64_MAX

// The team that is none. The others are 0 to 255.
#define HITREG_NO_TEAM -1

// The most triangles in a level, and the most vertices.
#define HITREG_MAX_TRIANGLES 16777216

// On a stage, an id below this is a character's, which takes damage. From here on it is a prop's, such as a door of cover.
#define HITREG_FIRST_PROP 4294967296

// The most characters in a viewpoint that have a view of their own.
#define HITREG_MAX_ENTITY_VIEWS 1024

// The most pellets in a shot, and the most victims that a claim may name. More are refused as "too-large".
#define HITREG_MAX_PELLETS 256

// In place of a projectile's last step: its whole flight meets the world at one moment, as in Unreal.
#define HITREG_WHOLE_FLIGHT UINT32_MAX

// The most weapons in a rulebook.
#define HITREG_MAX_WEAPONS 1024

// The most muzzle zones in one call.
#define HITREG_MAX_MUZZLE_ZONES 64

// The ammunition of a weapon that has no magazine.
#define HITREG_ENDLESS UINT32_MAX

// How a call ended.
typedef enum {
    // The call was done. A miss is a verdict, and so is this too.
    HITREG_STATUS_OK,
    // The call is too early: a command is ahead of the server's clock, or there is nothing to draw yet.
    HITREG_STATUS_NOT_YET,
    // A time, shot or claim was refused. hitreg_last_code() says why, as in "too-old" or "rate-of-fire".
    HITREG_STATUS_REFUSED,
    // A pointer is NULL.
    HITREG_STATUS_NULL,
    // A number is NaN or out of range, a name or a file is unusable, or a struct did not come from its default function.
    HITREG_STATUS_BAD_ARGUMENT,
    // No character has that id, or has it any longer.
    HITREG_STATUS_UNKNOWN_ID,
    // The buffer is too short, and `count` says what is needed.
    HITREG_STATUS_SHORT_BUFFER,
    // Another call is using the object.
    HITREG_STATUS_BUSY,
    // A file could not be written.
    HITREG_STATUS_IO,
    // A fault in hitreg. An object that the call was changing gives this from then on, and can only be destroyed.
    HITREG_STATUS_PANIC,
    // An event of an end was not answered, or there is none for this call to answer.
    HITREG_STATUS_OUT_OF_TURN,
    // A client is no longer in its match, and hitreg_last_message() says why. To rejoin, make a new one.
    HITREG_STATUS_ENDED,
} HitregStatus;

// What a server asks or tells. A tick has its turns, then its hits, then its snapshot.
typedef enum {
    // Move `player` by the input in `bytes`, and then call hitreg_server_play(). There are up to 256, and none if the
    // command is late or missing. Move them even so, so that they fall.
    HITREG_SERVER_EVENT_KIND_TURN,
    // A shot of `player` has hurt `victim`. Apply `damage`, which is negative if it heals, and say if they die of it.
    HITREG_SERVER_EVENT_KIND_HIT,
    // Step your world, and call hitreg_server_send().
    HITREG_SERVER_EVENT_KIND_SNAPSHOT,
    // Send `bytes` to the client of `player`. They may be lost, repeated or reordered on their way.
    HITREG_SERVER_EVENT_KIND_DATAGRAM,
    // A shot of `player`, or something that could not be read, was refused with the code in `why`.
    HITREG_SERVER_EVENT_KIND_REFUSED,
    // The server has dropped `player`, for the reason in `why`. Leave them out of the snapshot from now on.
    HITREG_SERVER_EVENT_KIND_LEFT,
} HitregServerEventKind;

// What a client asks or tells.
typedef enum {
    // A tick is due. Predict one step of the player's input, and then call hitreg_client_command().
    HITREG_CLIENT_EVENT_KIND_COMMAND,
    // Send `bytes` to the server. They may be lost, repeated or reordered on their way.
    HITREG_CLIENT_EVENT_KIND_DATAGRAM,
    // The player has fired from `muzzle`, through each of `locations` or along `direction`.
    HITREG_CLIENT_EVENT_KIND_FIRED,
    // A shot has `hits` on the screen.
    HITREG_CLIENT_EVENT_KIND_SEEN,
    // The server has confirmed the `hits` of a shot, of which there may be none, or has refused it.
    HITREG_CLIENT_EVENT_KIND_JUDGED,
    // These `hits` were seen but did not count, so take their hit markers back.
    HITREG_CLIENT_EVENT_KIND_DENIED,
} HitregClientEventKind;

// What became of a bullet.
typedef enum {
    // The trace does not lead to any character that the claim names.
    HITREG_VERDICT_KIND_MISS,
    // The first thing on the trace was a hitbox of such a character.
    HITREG_VERDICT_KIND_HIT,
    // The trace leads to such a hitbox, but met something else first.
    HITREG_VERDICT_KIND_BLOCKED,
} HitregVerdictKind;

// What a trace met.
typedef enum {
    // No other field counts.
    HITREG_IMPACT_KIND_NOTHING,
    // A hitbox of the character `id`.
    HITREG_IMPACT_KIND_CHARACTER,
    // A piece of cover of the character `id`, where it was seen.
    HITREG_IMPACT_KIND_COVER,
    // A wall. `id` is the number of its triangle, or what your trace gave.
    HITREG_IMPACT_KIND_WALL,
} HitregImpactKind;

// What came of one step of a flight. All but the first end it.
typedef enum {
    // The projectile met nothing.
    HITREG_PROGRESS_FLYING,
    // The projectile met `impact`. Unless the shot is claimed, apply its damage now.
    HITREG_PROGRESS_LANDED,
    // The projectile's life ended in the air.
    HITREG_PROGRESS_EXPIRED,
    // The projectile cannot be followed any further, and `refusal` says why.
    HITREG_PROGRESS_REFUSED,
} HitregProgress;

// One of a hitbox's own three axes.
typedef enum {
    // The first.
    HITREG_AXIS_X,
    // The one that a capsule lies along in Godot and Unity.
    HITREG_AXIS_Y,
    // The one that a capsule lies along in Unreal.
    HITREG_AXIS_Z,
} HitregAxis;

// The shape of a hitbox, which says how its extent is read.
typedef enum {
    // The extent is its half sizes.
    HITREG_SHAPE_BOX,
    // A ball, whose radius is the extent's x.
    HITREG_SHAPE_SPHERE,
    // A capsule lies along its `axis`. Its radius is the extent's x, and z is its half height with one cap, as in Unreal.
    HITREG_SHAPE_CAPSULE,
} HitregShape;

// What your engine's own ray met first.
typedef enum {
    // Neither of the others, or you have no ray of your own.
    HITREG_STOP_KIND_NONE,
    // A hitbox of the victim.
    HITREG_STOP_KIND_HITBOX,
    // A wall.
    HITREG_STOP_KIND_WALL,
} HitregStopKind;

// How a HitregTime names its moment.
typedef enum {
    // The time names none. A query then runs in the newest frame, and a command has drawn nothing yet.
    HITREG_TIME_KIND_NONE,
    // By what a client drew. Only this is exact.
    HITREG_TIME_KIND_VIEW,
    // By seconds on the server's clock, as Unreal's HitTime.
    HITREG_TIME_KIND_SECONDS,
} HitregTimeKind;

// The shape of an area.
typedef enum {
    // All within `radius` of `start`.
    HITREG_AREA_KIND_SPHERE,
    // All within `radius` of `start`, and within half of `degrees` of the direction from there to `end`.
    HITREG_AREA_KIND_CONE,
    // All within `radius` of the line from `start` to `end`.
    HITREG_AREA_KIND_LINE,
    // The blast of a projectile that came from `start` and stopped at `end`: a sphere in line of sight, just short of
    // the surface.
    HITREG_AREA_KIND_BLAST,
} HitregAreaKind;

// What a weapon fires.
typedef enum {
    // One ray, as far as `range`.
    HITREG_WEAPON_KIND_HITSCAN,
    // A ray for each of `pellets`.
    HITREG_WEAPON_KIND_SHOTGUN,
    // A projectile of `speed` and `ballistics`, which flies one step for each command.
    HITREG_WEAPON_KIND_PROJECTILE,
    // Anything else, such as a swing. The referee gives its direction and its moment, and you query the past.
    HITREG_WEAPON_KIND_AIMED,
} HitregWeaponKind;

// Which of Unreal's three score requests a claim is.
typedef enum {
    // ServerScoreRequest, with `victim` and `hit_location`.
    HITREG_CLAIM_KIND_HITSCAN,
    // ShotgunServerScoreRequest, with `victims` and `hit_locations`.
    HITREG_CLAIM_KIND_SHOTGUN,
    // ProjectileServerScoreRequest, with `victim`, `initial_velocity` and `last_step`.
    HITREG_CLAIM_KIND_PROJECTILE,
} HitregClaimKind;

// A client's weapons. It counts their rounds and delays, and scatters their bullets, exactly as the referee will.
typedef struct HitregArmoury HitregArmoury;

// One player's end of a match. Datagrams and time go in, and datagrams and events come out.
//
// In each frame, pass on what you receive, and poll until that gives HITREG_STATUS_NOT_YET. Then draw the frame, and
// fire at it. `now` is always the real time, on any steady clock of yours that is not negative.
typedef struct HitregClient HitregClient;

// A set of hitboxes. Make one for each kind of character.
typedef struct HitregLayout HitregLayout;

// What is known of one shot. Pass it to each call of the referee about that shot, and then to the record writer.
typedef struct HitregNotes HitregNotes;

// Chooses the view that a client draws, and keeps it within what a referee with the same rulebook accepts.
//
// You keep the snapshots themselves. You need none from before a view's older one, less `max_entity_gap`. Each call
// that gives a view returns HITREG_STATUS_NOT_YET until enough snapshots have come.
typedef struct HitregPlayback HitregPlayback;

// A file of shots, which the command `hitreg explain` reads.
typedef struct HitregRecordWriter HitregRecordWriter;

// The referee of one client, which refuses what no honest player could have done.
//
// A client sends one command for each of its ticks, reliably and in order with its claims. For each command, call
// handle_command, move the player, call handle_trigger and handle_reload if it has them, and then fly_with_command.
// A server that has only Unreal's three score requests calls handle_request for each, and nothing else.
typedef struct HitregReferee HitregReferee;

// Hitboxes on a skeleton, with its clips.
typedef struct HitregRig HitregRig;

// The server's end of one match. Datagrams and time go in, and datagrams and events come out.
//
// Join each client, pass on what you receive from it, and poll until that gives HITREG_STATUS_NOT_YET. `now` is always
// the real time, on any steady clock of yours that is not negative.
typedef struct HitregServer HitregServer;

// The characters of one snapshot. Use it only in the callback that is given it, on that thread. Whoever is posed for
// the first time has joined, and whoever is not posed has left.
typedef struct HitregStage HitregStage;

// The characters of one match, their history and the walls. A client can keep one too, fed with its snapshots, and
// so trace with the very code that judges it.
typedef struct HitregWorld HitregWorld;

// What a client drew: two snapshots by their ticks, and how far between them. They need not be neighbouring ticks.
typedef struct {
    // The snapshot blended from.
    uint32_t older;
    // The snapshot blended towards. It equals `older` while one is held.
    uint32_t newer;
    // From 0 to just under 1, in steps of 1/65536. It is more only if the client extrapolates.
    float fraction;
} HitregView;

// A moment. One that is all zeros names none.
typedef struct {
    // A HitregTimeKind, which says which other field counts.
    uint32_t kind;
    HitregView view;
    double seconds;
} HitregTime;

// A point or a vector, laid out as Unreal's FVector.
typedef struct {
    double x;
    double y;
    double z;
} HitregVec3;

// A rotation, in the order of Unreal's FQuat and Godot's Quaternion. Its length must be within 1% of 1.
typedef struct {
    double x;
    double y;
    double z;
    double w;
} HitregQuat;

// A position and a facing.
typedef struct {
    HitregVec3 location;
    HitregQuat rotation;
} HitregTransform;

// Room for the fields of later versions. Leave it as it is.
typedef struct {
    uint64_t words[8];
} HitregReserved;

// One named part of a character, as Unreal's UBoxComponent.
typedef struct {
    // Names ignore ASCII case.
    const char *name;
    // The hitbox's hit group. The default of NULL gives "head" to a hitbox of that name, and "body" to the rest.
    const char *group;
    // A HitregShape. Default: a box.
    uint32_t shape;
    // Whether it only blocks, as a door or a shield does. Cover keeps its size when it is posed.
    bool is_cover;
    // The HitregAxis that a capsule lies along. Default: Z.
    uint8_t axis;
    // The hitbox's size, as its shape says.
    HitregVec3 extent;
    // Where hitreg_character_place() puts it, relative to the root.
    HitregTransform offset;
    HitregReserved reserved;
} HitregHitbox;

// How much history is kept, and how it is read. Give the server and its clients the same.
typedef struct {
    // A point in the middle of the match. hitreg keeps floats relative to it, which are exact to a millimetre for
    // 10 km around. Default: zero.
    HitregVec3 origin;
    // How far back a request may reach, up to 60. Default: 0.5.
    double max_record_time;
    // How far past the newest frame a time in seconds still uses that frame. Default: 0.05.
    double future_tolerance;
    // The most time between the two snapshots of a view. Default: 0.125.
    double max_view_gap;
    // How far past its newest snapshot a client may draw. Default: 0.
    double max_extrapolation;
    // How long a character may be left out of snapshots and still have a view of its own. Default: 0.
    double max_entity_gap;
    // Whether clients blend the root at an even rate and each hitbox relative to it. By default they blend each hitbox
    // in world space: its location and extent linearly, and its rotation by a normalised lerp along the shorter arc.
    bool blends_in_root_frame;
    // Whether a time outside the window is moved to its nearer end. By default it is refused.
    bool clamps_to_window;
    HitregReserved reserved;
} HitregSettings;

// Where a trace meets one of your walls.
typedef struct {
    // Any number of yours, which comes back in the HitregImpact.
    uint64_t id;
    // How far the trace has gone from its start.
    double distance;
    // Out of the surface.
    HitregVec3 normal;
} HitregWallHit;

// Your engine's trace of a ray, or of a sphere if `radius` is above 0. It fills in the first wall and returns true, or
// returns false if there is none. Leave out characters and whatever you record as cover. If queries run on several
// threads, so does this.
typedef bool (*HitregTraceWalls)(void *context, HitregVec3 start, HitregVec3 end, double radius, HitregWallHit *hit);

// Your own number for a character or a piece of moving cover.
typedef uint64_t HitregId;

// Where one hitbox is in the world and how large, as Unreal's FBoxInformation.
typedef struct {
    // The box's centre and orientation.
    HitregTransform transform;
    // As in its HitregHitbox.
    HitregVec3 extent;
} HitregBox;

// Gives where the bone of that name is in the world.
typedef HitregTransform (*HitregBoneOf)(void *context, const char *bone);

// Poses every character and prop of one of your snapshots, by the hitreg_stage calls. It must depend on nothing that
// differs between the two ends. On a client the bytes come from the network, so check their size.
typedef void (*HitregPose)(void *context, const uint8_t *snapshot, size_t size, const HitregStage *stage);

// Gives the share of full speed, from 0 to 1, at which one of your inputs moves a player. A client can send any bytes.
typedef float (*HitregSpeed)(void *context, const uint8_t *input, size_t size);

// Gives the name of what a wall is made of, or NULL. The text must outlast the end. `wall` is as in a HitregImpact.
typedef const char *(*HitregSurfaceOf)(void *context, uint64_t wall);

// Gives the name of a character, who may have left, or NULL. The text is copied before the next callback.
typedef const char *(*HitregNameOf)(void *context, HitregId id);

// Your game, for a HitregServer and its HitregClients. Give them all the same.
typedef struct {
    // An end takes the settings and the walls that this has now, and none of its characters.
    const HitregWorld *world;
    // The path of a weapon file. It is in centimetres, and is converted to your units.
    const char *weapon_file;
    // From 1 to 1,000. Default: 60.
    double tick_rate;
    // The ticks from one snapshot to the next. Default: 2.
    uint32_t ticks_a_snapshot;
    // Whether a shot counts that was fired before its shooter died, and arrives after. Default: true.
    bool trades;
    // Godot's world is, and Unreal's is not. Default: false.
    bool is_right_handed;
    // How your unit of length is written. Default: "cm".
    const char *unit;
    // How many centimetres it is. Default: 1.
    double centimetres;
    // Default: Z.
    HitregVec3 up;
    // The round trip above which a client's shots are traced in the present. Default: 0, for no limit.
    double max_ping;
    // How far a claimed bullet or pellet may miss its hitbox and still count. It makes every hitbox that much larger
    // for a cheat. Default: 0.
    double leeway;
    // A digest of whatever else the two ends must share, such as the level. A client that has another leaves.
    uint64_t terms;
    HitregPose pose;
    // This callback may be NULL unless a weapon has `moving_scatter`.
    HitregSpeed speed;
    // For a weapon's `surface_penetration`. It may be NULL.
    HitregSurfaceOf surface_of;
    // For records. It may be NULL.
    HitregNameOf name_of;
    // For the callbacks. It may be NULL, and must otherwise outlast the end.
    void *context;
    HitregReserved reserved;
} HitregGame;

// One event of a server. Its kind says which fields count.
typedef struct {
    HitregServerEventKind kind;
    uint32_t player;
    // The count of their commands before a turn's, or before the one that fired a shot.
    uint32_t command;
    // They last until the event is answered, or the next poll.
    const uint8_t *bytes;
    size_t size;
    // The unit direction in which they look in a turn.
    HitregVec3 aim;
    uint32_t victim;
    double damage;
    char weapon[HITREG_NAME_SIZE];
    char hitbox[HITREG_NAME_SIZE];
    // Which pellet, or which victim of a swing, counted from 0.
    uint8_t pellet;
    // Whether the hit came from a blast.
    bool is_splash;
    // In the world that the shooter saw.
    HitregVec3 location;
    // The velocity that the weapon adds to the victim's. In a turn, it is what the player's own blast adds to theirs.
    HitregVec3 push;
    // The share of their usual speed that their sights leave them in a turn.
    float speed;
    char why[HITREG_NAME_SIZE];
    HitregReserved reserved;
} HitregServerEvent;

// Where a player aims, and which trigger they hold.
typedef struct {
    // Where a shot would start, as the client predicts it.
    HitregVec3 muzzle;
    // The direction to look and fire in, of any length.
    HitregVec3 aim;
    // The name of the weapon whose trigger is held, or NULL.
    const char *trigger;
    // The name of a weapon to reload before it is empty, or NULL.
    const char *reload;
    // The name of the weapon to hold. With NULL, a trigger that is held switches to its own weapon.
    const char *weapon;
    // Whether to aim down the sights.
    bool aims;
    // Leaves a shot's hits to your own hit test, and to hitreg_client_claim(). By default hitreg finds and claims them.
    bool claim_by_hand;
    HitregReserved reserved;
} HitregControls;

// One bullet or pellet in one hitbox.
typedef struct {
    uint32_t victim;
    uint8_t pellet;
    // The hitbox's position in the victim's layout.
    uint8_t hitbox_index;
    // These two are known only once the server has judged it.
    bool is_splash;
    float damage;
} HitregBulletHit;

// One event of a client. Its kind says which fields count. What it points to lasts until the next poll.
typedef struct {
    HitregClientEventKind kind;
    // The count of commands before the one that is due, or before the one that fired a shot.
    uint32_t command;
    const uint8_t *bytes;
    size_t size;
    HitregVec3 muzzle;
    // A point on the ray of each bullet or pellet, after scatter.
    const HitregVec3 *locations;
    size_t location_count;
    // A projectile's initial velocity, or a swing's unit direction.
    HitregVec3 direction;
    const HitregBulletHit *hits;
    size_t hit_count;
    // The code by which the shot was refused, or an empty string.
    char refusal[32];
    // For the command that is due, the same two as its turn has on the server. Predict with them.
    HitregVec3 push;
    float speed;
    HitregReserved reserved;
} HitregClientEvent;

// Bytes of your own.
typedef struct {
    const uint8_t *bytes;
    size_t size;
} HitregBytes;

// What to draw: two snapshots, and how far to blend between them. The bytes last until the next receive, poll or frame.
typedef struct {
    // Who the client is.
    uint32_t player;
    HitregView view;
    HitregBytes older;
    HitregBytes newer;
    // The newest snapshot, and what came with it for this client alone.
    HitregBytes newest;
    HitregBytes own;
    // How many commands the server had run by the newest. To correct a prediction, replay the later ones.
    uint32_t commands_run;
    HitregReserved reserved;
} HitregFrame;

// The view of a character who is sent less often than the rest.
typedef struct {
    // An id, which is ignored if it names nobody.
    HitregId id;
    // From hitreg_playback_entity_view(). On the server, pass it to hitreg_referee_check_entity_view() first.
    HitregView view;
} HitregEntityView;

// Who is looking, at what time, and what they can hit. Whatever it leaves out neither takes a hit nor blocks one.
typedef struct {
    // The shooter is neither rewound nor hit. Default: HITREG_NOBODY.
    HitregId shooter;
    // The moment to rewind to. A referee and a record writer ignore this and the next, and use the shot's own.
    HitregTime time;
    // For one step of a projectile: the moment of the step before. Each hitbox is then met as it moves from there.
    HitregTime stepped_from;
    // Leaves out whoever was on this team. Default: HITREG_NO_TEAM.
    int32_t ignored_team;
    // Includes whoever was dead.
    bool includes_dead;
    // What the shooter rides. It is put at `vehicle_root`, and its riders with it. Default: HITREG_NOBODY.
    HitregId vehicle;
    // Where the shooter drew the vehicle.
    HitregTransform vehicle_root;
    // Characters who are drawn at another time than the rest.
    const HitregEntityView *entity_views;
    size_t entity_view_count;
    // Unless it is NULL, leaves out each character for whom it is false, such as those that the shooter was not sent.
    bool (*is_visible)(void *context, HitregId id);
    // For `is_visible`. It may be NULL.
    void *context;
    HitregReserved reserved;
} HitregViewpoint;

// How a kind of projectile flies. Step n, counted from 0, sweeps a sphere in a straight line between the points of the
// exact parabola at n / sim_frequency and at (n + 1) / sim_frequency.
typedef struct {
    // Acceleration. Default: 980 down Z.
    HitregVec3 gravity;
    // Default: 5.
    double radius;
    // Steps a second. A rulebook's tick rate takes its place. Default: 15.
    double sim_frequency;
    // When the flight ends, after at most 4,096 steps. Default: 2.
    double max_sim_time;
    HitregReserved reserved;
} HitregBallistics;

// What a trace met, and where.
typedef struct {
    // The kind says which other fields count.
    HitregImpactKind kind;
    // Whether the life that was hit goes on. Apply damage only if so: the victim may have died, respawned or left.
    bool is_on_current_life;
    // Whether the hit group is "head".
    bool is_head;
    // Whose it is.
    HitregId id;
    // The hitbox's position in the layout that the character had then.
    size_t hitbox_index;
    // Where, in the rewound world. For a sphere, this is its centre at contact.
    HitregVec3 location;
    // The unit vector out of the surface.
    HitregVec3 normal;
    // The name of a character's hitbox.
    char hitbox[HITREG_NAME_SIZE];
    // The hitbox's hit group.
    char group[HITREG_NAME_SIZE];
    HitregReserved reserved;
} HitregImpact;

// The server's decision on one bullet or pellet.
typedef struct {
    HitregVerdictKind kind;
    // The hit, or what blocked it.
    HitregImpact impact;
} HitregVerdict;

// The reach of a swing or a blast.
typedef struct {
    // A HitregAreaKind, which says how the next four are read. Default: a sphere.
    uint32_t kind;
    HitregVec3 start;
    HitregVec3 end;
    double radius;
    // At most 180.
    double degrees;
    // Whether walls and cover shelter a hitbox.
    bool needs_line_of_sight;
    // Whether it can hit the shooter, who is taken at the newest frame and comes last.
    bool includes_shooter;
    HitregReserved reserved;
} HitregArea;

// One hitbox as it was seen.
typedef struct {
    // The hitbox's position in the layout that the character had then.
    size_t hitbox_index;
    HitregBox placed;
} HitregSampledBox;

// The numbers of a weapon that the referee needs. Its damage is your game's business.
typedef struct {
    // A HitregWeaponKind. Default: hitscan.
    uint32_t kind;
    // Default: 1.
    uint32_t pellets;
    // Default: 80,000.
    double range;
    // Default: 15,000.
    double speed;
    HitregBallistics ballistics;
    // From a shot until any weapon can fire again. Default: 0.1.
    double fire_delay;
    // Shots in a burst. Default: 1, for a weapon that has no bursts.
    uint32_t burst_shots;
    // Shots between reloads. An empty magazine reloads by itself. Default: 0, for endless.
    uint32_t magazine;
    // Takes the place of the delay after a burst. Default: 0.3.
    double burst_pause;
    // Default: 1.5.
    double reload_time;
    // A point at distance 1 along the aim is moved in a random direction by up to this, and aimed at. In Unreal's terms
    // it is SphereRadius / DistanceToSphere. Default: 0.
    double scatter;
    // Scatter that each shot adds, until the weapon has rested for 0.25 s. Default: 0.
    double bloom;
    // The scatter at which bloom stops. Default: 0.9.
    double max_scatter;
    // Whether the client claims its hits. If not, the server traces it in the shooter's view. Default: true.
    bool is_claimed;
    HitregReserved reserved;
} HitregWeapon;

// What a referee and its client are both told about the game.
typedef struct {
    // The same as the world's.
    HitregSettings settings;
    // How many commands a client sends in a second, from 1 to 1,000. Default: 60.
    double tick_rate;
    // The least interpolation delay. Keep it above the time between two snapshots. Default: 0.05.
    double min_delay;
    // The greatest. Default: 0.15.
    double max_delay;
    // Every weapon. The other calls name one by its position here.
    const HitregWeapon *weapons;
    size_t weapon_count;
    // How far your wire format can move a point or a velocity of a claim. Default: 0, for floats or doubles.
    double rounding;
    // The round trip above which a client's shots are traced in the present. Default: 0, for no limit.
    double max_ping;
    // Whether commands name their moments by seconds. By default they name views, and only that is exact.
    bool takes_seconds;
    HitregReserved reserved;
} HitregRulebook;

// The referee's answer to a command.
typedef struct {
    // The count of commands before it, by which a claim names its shot.
    uint32_t command;
    // Whether the command came over half a second later than usual. Drop its movement, or a client could save time up for a dash.
    bool is_late;
    // The code by which its view was refused, or an empty string. Its shot is then refused too. It is "wrong-time"
    // for a client that has drawn nothing yet, which is no sign of cheating.
    char refusal[32];
    // Unless it was refused, the moment in which to judge anything of your own that it does.
    HitregTime time;
    HitregReserved reserved;
} HitregTurn;

// Whether the snapshot of `tick` held the character in question.
typedef bool (*HitregIsInSnapshot)(void *context, uint32_t tick);

// A trigger pull, as a command carries it. Round its numbers for your wire first, and use those on both ends.
typedef struct {
    // The weapon's position in the rulebook.
    uint32_t weapon;
    // Where the shot starts.
    HitregVec3 muzzle;
    // The shot's direction before scatter, of any length.
    HitregVec3 aim;
    // The frame that was on the screen. If it names none, that was the command's own view.
    HitregTime frame;
    HitregReserved reserved;
} HitregTrigger;

// Where a shooter's muzzle can be: within `radius` of a line, with no wall between. The line is the way that the eye
// went in the latest command. For a third-person gun, take a point inside the body and the gun's reach.
typedef struct {
    HitregVec3 from;
    HitregVec3 to;
    double radius;
} HitregMuzzleZone;

// A shot that the referee has passed.
typedef struct {
    // The number of the command that fired it.
    uint32_t command;
    // The weapon's position in the rulebook.
    uint32_t weapon;
    // Whether its hits come by a claim. If not, the server finds them.
    bool is_claimed;
    // Where it starts.
    HitregVec3 muzzle;
    // After scatter: a projectile's initial velocity, or an aimed weapon's unit direction. It is zero for rays.
    HitregVec3 direction;
    // The moment to judge it in. For a projectile that has flown, it is that of its latest step.
    HitregTime time;
    // When the trigger was pulled, by the server's clock. If the shooter died later than this, the shot is a trade.
    double fired_at;
    HitregReserved reserved;
} HitregShot;

// A client's claim that a shot hit.
typedef struct {
    // A HitregClaimKind, which says which fields count besides the next two. Default: hitscan.
    uint32_t kind;
    // The frame that the shot was fired at. For a projectile it is the view of the command that flew `last_step`.
    HitregTime time;
    HitregVec3 trace_start;
    HitregId victim;
    // Any point on the bullet's line, within its range.
    HitregVec3 hit_location;
    const HitregId *victims;
    size_t victim_count;
    // A point for every pellet in order, whether it hit or not.
    const HitregVec3 *hit_locations;
    size_t location_count;
    HitregVec3 initial_velocity;
    // The step that hit. Step 0 is flown by the command that fires. Default: HITREG_WHOLE_FLIGHT, which only
    // hitreg_referee_handle_request() takes.
    uint32_t last_step;
    HitregReserved reserved;
} HitregClaim;

// One character as your engine drew them for a shot.
typedef struct {
    // Whom the bullet hit, or was aimed at.
    uint32_t victim;
    // Their position and facing.
    HitregTransform root;
    // Each of their hitboxes in the world, in the layout's order.
    const HitregBox *boxes;
    size_t box_count;
    // A HitregStopKind. Default: none.
    uint32_t stop;
    // The position in the layout of the hitbox that the ray met.
    uint32_t hitbox_index;
    // Where the ray ended.
    HitregVec3 location;
    HitregReserved reserved;
} HitregDrawing;

// One step of a projectile's flight.
typedef struct {
    HitregProgress progress;
    // Counted from 0.
    uint32_t number;
    HitregShot shot;
    // Where the step began, as for a HITREG_AREA_KIND_BLAST.
    HitregVec3 start;
    HitregImpact impact;
    char refusal[32];
    HitregReserved reserved;
} HitregStep;

// Where a record goes, and the words that it speaks in. Its positions are relative to the world's origin.
typedef struct {
    // A file that does not exist yet.
    const char *path;
    // How your unit of length is written. Default: "cm".
    const char *unit;
    // How many centimetres it is. Default: 1.
    double centimetres;
    // Default: Z.
    HitregVec3 up;
    // Godot's world is, and Unreal's is not. Default: false.
    bool is_right_handed;
    // If it is NULL or gives NULL, a character is named by its id.
    HitregNameOf name_of;
    // For `name_of`. It may be NULL, and must otherwise outlast the writer and all of its notes.
    void *context;
    HitregReserved reserved;
} HitregRecordSettings;

// A hit that a client reports to have seen on its screen.
typedef struct {
    HitregId victim;
    // The name of the hitbox.
    const char *hitbox;
    // Counted from 0.
    uint8_t pellet;
} HitregSeenHit;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library, as HITREG_VERSION. A program works with any that is not older than its header.
uint32_t hitreg_version(void);

// In words, why this thread's latest failed call failed. The next failure writes over the text.
const char *hitreg_last_message(void);

// The same as a stable name, for logs and counters. A refusal has the code of its `Foul` in the Rust docs.
const char *hitreg_last_code(void);

// The moment that a client drew.
HitregTime hitreg_time_of_view(HitregView view);

// A moment on the server's clock.
HitregTime hitreg_time_of_seconds(double seconds);

// A box with no name and no size, at the root.
HitregHitbox hitreg_default_hitbox(void);

// Like every create call, it sets its last argument to NULL if it fails.
HitregStatus hitreg_layout_create(const HitregHitbox *hitboxes, size_t count, HitregLayout **layout);

// Characters who have the layout keep it.
HitregStatus hitreg_layout_destroy(HitregLayout *layout);

// Half a second of history.
HitregSettings hitreg_default_settings(void);

// A world with no characters and no walls.
HitregStatus hitreg_world_create(const HitregSettings *settings, HitregWorld **world);

HitregStatus hitreg_world_destroy(HitregWorld *world);

// Saves every character's pose as a frame, as Unreal's SaveFramePackage. Call it once a tick, with the poses rounded as
// clients receive them. Ticks may be uneven, but `tick` and `time` must both grow.
HitregStatus hitreg_world_record(HitregWorld *world, uint32_t tick, double time);

// Makes the walls a copy of a mesh, in place of any before. `indices` has three for each triangle. Triangles block from
// both sides, and no ray or ball passes between two that share an edge.
HitregStatus hitreg_world_set_triangles(HitregWorld *world,
                                        const HitregVec3 *vertices,
                                        size_t vertex_count,
                                        const uint32_t *indices,
                                        size_t triangle_count);

// Makes the walls whatever `trace` finds, in place of any before. With NULL there are none. `context` may be NULL too.
HitregStatus hitreg_world_set_trace(HitregWorld *world, HitregTraceWalls trace, void *context);

// Adds a character under an id that is not in use. It has no frames until it is posed and recorded.
HitregStatus hitreg_character_add(HitregWorld *world, HitregId id, const HitregLayout *layout);

// Has a character leave. Its history stays for the window, where shots that saw it still meet it. The id is free at once.
HitregStatus hitreg_character_remove(HitregWorld *world,
                                     HitregId id);

// Poses a character rigidly, with each hitbox at its offset from `root`.
HitregStatus hitreg_character_place(HitregWorld *world, HitregId id, const HitregTransform *root);

// Poses each hitbox in world space, in the layout's order. `root` is the character's position and facing.
HitregStatus hitreg_character_pose(HitregWorld *world,
                                   HitregId id,
                                   const HitregTransform *root,
                                   const HitregBox *boxes,
                                   size_t count);

// Declares that the next frame does not follow from the last, so the two are never blended.
HitregStatus hitreg_character_teleport(HitregWorld *world, HitregId id);

// Marks a character dead until it respawns. Shots pass through the dead.
HitregStatus hitreg_character_die(HitregWorld *world, HitregId id);

// Starts a new life. Like a teleport, it is never blended across.
HitregStatus hitreg_character_respawn(HitregWorld *world, HitregId id);

// Sets its team, which a viewpoint can leave out.
HitregStatus hitreg_character_set_team(HitregWorld *world, HitregId id, int32_t team);

// Says what it rides from the next frame on: another character of this world, or HITREG_NOBODY.
HitregStatus hitreg_character_set_vehicle(HitregWorld *world, HitregId id, HitregId vehicle);

// Changes its hitboxes. Frames with different sets of hitboxes are never blended.
HitregStatus hitreg_character_set_layout(HitregWorld *world, HitregId id, const HitregLayout *layout);

// Switches one hitbox off or on, from the next frame.
HitregStatus hitreg_character_set_enabled(HitregWorld *world, HitregId id, const char *hitbox, bool is_enabled);

// Reads a rig file, and any model that it names.
HitregStatus hitreg_rig_load(const char *path, HitregRig **rig);

// Characters who have the rig keep it.
HitregStatus hitreg_rig_destroy(HitregRig *rig);

// Poses a character rigidly, with each hitbox at its offset from `root`.
HitregStatus hitreg_stage_place(const HitregStage *stage,
                                HitregId id,
                                const HitregLayout *layout,
                                const HitregTransform *root);

// Poses each hitbox in world space, in the layout's order. `root` is the character's position and facing.
HitregStatus hitreg_stage_pose(const HitregStage *stage,
                               HitregId id,
                               const HitregLayout *layout,
                               const HitregTransform *root,
                               const HitregBox *boxes,
                               size_t count);

// Poses a character in one of the rig's clips, `seconds` after that began, and looking `pitch` degrees upwards. With a
// `clip` of NULL it stands at rest.
HitregStatus hitreg_stage_animate(const HitregStage *stage,
                                  HitregId id,
                                  const HitregRig *rig,
                                  const HitregTransform *root,
                                  const char *clip,
                                  double seconds,
                                  double pitch);

// Poses a rig's hitboxes on the bones of your own animation. `context` may be NULL.
HitregStatus hitreg_stage_pose_bones(const HitregStage *stage,
                                     HitregId id,
                                     const HitregRig *rig,
                                     const HitregTransform *root,
                                     HitregBoneOf bone_of,
                                     void *context);

// Sixty ticks a second in Unreal's units, with no world, weapon file or callbacks.
HitregGame hitreg_default_game(void);

// A match with no players, whose first tick is due `now`. `seed` decides the scatter, so keep it from the clients.
HitregStatus hitreg_server_create(const HitregGame *game, uint64_t seed, double now, HitregServer **server);

HitregStatus hitreg_server_destroy(HitregServer *server);

// Takes in a datagram from a player's client. One from a player who has left is ignored.
HitregStatus hitreg_server_receive(HitregServer *server,
                                   uint32_t player,
                                   const uint8_t *datagram,
                                   size_t size,
                                   double now);

// Gives the next event of the ticks that are due by `now`, or HITREG_STATUS_NOT_YET until the next tick. After any other
// failure the match goes on, without the answer or the record that was missing.
HitregStatus hitreg_server_poll(HitregServer *server,
                                double now,
                                HitregServerEvent *event);

// Answers a turn, whose movement has left the player's muzzle at `muzzle`. A shot must start within 10 cm of the way
// that this has gone in the last two turns, with no wall between.
HitregStatus hitreg_server_play(HitregServer *server, HitregVec3 muzzle);

// May answer a hit, with what it has really cost or that your rules do not let it count. The shooter's reply and the
// record then say so.
HitregStatus hitreg_server_rule_on(HitregServer *server, bool counts, double damage);

// Answers a snapshot event: records what these bytes pose, and sends them to each client that is due a snapshot. They
// may be up to 60 kB. The tick ends even if they cannot be posed.
HitregStatus hitreg_server_send(HitregServer *server, const uint8_t *snapshot, size_t size);

// Sets what one player alone is told with each snapshot from now on, such as their health.
HitregStatus hitreg_server_set_own(HitregServer *server, uint32_t player, const uint8_t *own, size_t size);

// Adds a living player under an id that no other player has. Pose them in every snapshot from now on.
HitregStatus hitreg_server_join(HitregServer *server, uint32_t player);

// Removes a player whose connection has closed. Their projectiles fly on.
HitregStatus hitreg_server_leave(HitregServer *server, uint32_t player);

// Runs no more of a player's calls, and tells them so. They have left in the next tick.
HitregStatus hitreg_server_kick(HitregServer *server, uint32_t player);

// Ends a character's life. They take no more hits, and fire no more but for a trade. Their projectiles fly on.
HitregStatus hitreg_server_die(HitregServer *server, uint32_t character);

// Starts a character's next life with full magazines, wherever the next snapshot puts them.
HitregStatus hitreg_server_respawn(HitregServer *server, uint32_t character);

// Declares that a character's next pose does not follow from the last, so that the two are never blended.
HitregStatus hitreg_server_teleport(HitregServer *server, uint32_t character);

// Declares that something moves a player which their client cannot predict, such as a platform or a bump. Call it before
// each turn that is so moved is played. Until their client has heard, they may fire from where it has them.
HitregStatus hitreg_server_shove(HitregServer *server,
                                 uint32_t player);

// Fills each of a player's weapons that has a reserve, as a pickup would.
HitregStatus hitreg_server_resupply(HitregServer *server, uint32_t player);

// Names the weapons that a player has from now on. Until you do, they have every one.
HitregStatus hitreg_server_set_loadout(HitregServer *server,
                                       uint32_t player,
                                       const char *const *weapons,
                                       size_t count);

// Has every shot from now on written to a new file, which the command `hitreg explain` reads. A poll then waits for
// the disk. With NULL it stops.
HitregStatus hitreg_server_keep_records(HitregServer *server, const char *path);

// No trigger and no aim.
HitregControls hitreg_default_controls(void);

// A client of a server that has the same game.
HitregStatus hitreg_client_create(const HitregGame *game, HitregClient **client);

HitregStatus hitreg_client_destroy(HitregClient *client);

// Takes in a datagram from the server.
HitregStatus hitreg_client_receive(HitregClient *client, const uint8_t *datagram, size_t size, double now);

// Gives the next event, and starts the ticks that are due by `now`. When there is none it gives HITREG_STATUS_NOT_YET, or
// HITREG_STATUS_ENDED if the client is no longer in the match.
HitregStatus hitreg_client_poll(HitregClient *client,
                                double now,
                                HitregClientEvent *event);

// Answers a command event, with up to 250 bytes of your own input. `controls` have the muzzle as that input leaves it.
HitregStatus hitreg_client_command(HitregClient *client,
                                   const uint8_t *input,
                                   size_t size,
                                   const HitregControls *controls);

// Moves the view on to a frame that is drawn `now`. While a command is due, it gives that command's own view.
HitregStatus hitreg_client_frame(HitregClient *client, double now, HitregFrame *frame);

// Says how far to blend one character in the latest frame, which is 0 across a teleport or a respawn, and whether they
// are dead there.
HitregStatus hitreg_client_drawn_character(const HitregClient *client,
                                           uint32_t character,
                                           float *fraction,
                                           bool *is_dead);

// Fires at the latest frame, if `controls` hold a trigger whose weapon is ready. Call it once for each frame, as soon as
// you have read the input. `has_fired` may be NULL.
HitregStatus hitreg_client_fire(HitregClient *client,
                                const HitregControls *controls,
                                bool *has_fired);

// Claims that the shot of `command`, which was left to your own hit test, has hit `victims`. For a projectile, that is
// in the step that the latest command flew.
HitregStatus hitreg_client_claim(HitregClient *client, uint32_t command, const uint32_t *victims, size_t count);

// As hitreg_client_claim(), with the `victim`, `pellet` and `hitbox_index` of each hit. The game's `leeway` then
// applies to that hitbox, and the record has it.
HitregStatus hitreg_client_claim_hits(HitregClient *client,
                                      uint32_t command,
                                      const HitregBulletHit *hits,
                                      size_t count);

// Gives the shots that a weapon has in its magazine and in reserve. Either is UINT32_MAX if it is endless.
HitregStatus hitreg_client_ammunition(const HitregClient *client,
                                      const char *weapon,
                                      uint32_t *magazine,
                                      uint32_t *reserve);

// Gives where to draw each projectile: the player's own, and those of others that the server flies.
HitregStatus hitreg_client_projectiles(const HitregClient *client,
                                       HitregVec3 *locations,
                                       size_t capacity,
                                       size_t *count);

// Nobody's view of the newest frame.
HitregViewpoint hitreg_default_viewpoint(void);

// Unreal's.
HitregBallistics hitreg_default_ballistics(void);

// Judges a hitscan claim, along a ray from `trace_start` through `hit_location` and a quarter as far again.
//
// The three confirmations believe their sender. A real server passes claims to a referee, which confirms them too.
HitregStatus hitreg_confirm_hit(HitregWorld *world,
                                const HitregViewpoint *viewpoint,
                                HitregId victim,
                                HitregVec3 trace_start,
                                HitregVec3 hit_location,
                                HitregVerdict *verdict);

// Judges a shotgun claim, with one such ray and one verdict for each of `hit_locations`.
HitregStatus hitreg_confirm_shotgun(HitregWorld *world,
                                    const HitregViewpoint *viewpoint,
                                    const HitregId *victims,
                                    size_t victim_count,
                                    HitregVec3 trace_start,
                                    const HitregVec3 *hit_locations,
                                    size_t location_count,
                                    HitregVerdict *verdicts,
                                    size_t capacity,
                                    size_t *count);

// Judges a projectile claim. Only `last_step` meets characters, at the viewpoint's time, and the steps before it meet
// walls. It may be HITREG_WHOLE_FLIGHT.
HitregStatus hitreg_confirm_projectile(HitregWorld *world,
                                       const HitregViewpoint *viewpoint,
                                       HitregId victim,
                                       HitregVec3 trace_start,
                                       HitregVec3 initial_velocity,
                                       const HitregBallistics *ballistics,
                                       uint32_t last_step,
                                       HitregVerdict *verdict);

// The first thing that a ray meets, or a sphere if `radius` is above 0.
HitregStatus hitreg_past_trace(const HitregWorld *world,
                               const HitregViewpoint *viewpoint,
                               HitregVec3 start,
                               HitregVec3 end,
                               double radius,
                               HitregImpact *impact);

// Every hitbox, piece of cover and wall that such a trace enters, nearest first.
HitregStatus hitreg_past_trace_all(const HitregWorld *world,
                                   const HitregViewpoint *viewpoint,
                                   HitregVec3 start,
                                   HitregVec3 end,
                                   double radius,
                                   HitregImpact *impacts,
                                   size_t capacity,
                                   size_t *count);

// A sphere of no size.
HitregArea hitreg_default_area(void);

// One impact for each character with a hitbox in `area`: its nearest such hitbox. The nearest character is first.
HitregStatus hitreg_past_sweep(const HitregWorld *world,
                               const HitregViewpoint *viewpoint,
                               const HitregArea *area,
                               HitregImpact *impacts,
                               size_t capacity,
                               size_t *count);

// A character as it was seen, as Unreal's GetFrameToCheck: its root, and each hitbox that was switched on. It is
// refused as "no-history" if the character did not exist then.
HitregStatus hitreg_past_sample(const HitregWorld *world,
                                const HitregViewpoint *viewpoint,
                                HitregId id,
                                HitregTransform *root,
                                HitregSampledBox *boxes,
                                size_t capacity,
                                size_t *count);

// A hitscan weapon with no scatter.
HitregWeapon hitreg_default_weapon(void);

// Sixty commands a second, and no weapons.
HitregRulebook hitreg_default_rulebook(void);

// For a client that joins `now`. Pick a `seed` for its scatter, and tell it.
HitregStatus hitreg_referee_create(const HitregRulebook *rulebook, uint64_t seed, double now, HitregReferee **referee);

HitregStatus hitreg_referee_destroy(HitregReferee *referee);

// Notes that the client was sent the snapshot of `tick`, which was recorded at `time`.
HitregStatus hitreg_referee_handle_snapshot(HitregReferee *referee, uint32_t tick, double time);

// Notes the round trip, if your transport measures it. Otherwise acknowledgements give it.
HitregStatus hitreg_referee_handle_ping(HitregReferee *referee, double seconds);

// Notes real time that the server's clock will never count, as when an engine clamps a long frame.
HitregStatus hitreg_referee_handle_pause(HitregReferee *referee, double seconds);

// Takes in the client's next command, with the snapshots that it newly acknowledges and the moment that it drew. Of
// more than 128 snapshots, the last ones count.
//
// On HITREG_STATUS_NOT_YET, keep the command and all that follows it, and offer it again in the next tick.
HitregStatus hitreg_referee_handle_command(HitregReferee *referee,
                                           double now,
                                           const uint32_t *acknowledged,
                                           size_t acknowledged_count,
                                           HitregTime drawn,
                                           HitregTurn *turn);

// Starts the reload that the latest command asks for.
HitregStatus hitreg_referee_handle_reload(HitregReferee *referee, uint32_t weapon);

// Checks the view of its own that a client gives for one character, along with the `frame` of its latest command or
// shot. `context` may be NULL.
HitregStatus hitreg_referee_check_entity_view(const HitregReferee *referee,
                                              HitregView frame,
                                              HitregView own,
                                              HitregIsInSnapshot is_in,
                                              void *context);

// The first weapon, with no aim.
HitregTrigger hitreg_default_trigger(void);

// Checks the latest command's trigger pull. `zones` are the shooter's true one, and any that the client may still
// predict because it has not heard of a teleport. A shot that is refused may still spend its round.
//
// Here and below, `notes` may be NULL. If not, they take down what happens, refusals too.
HitregStatus hitreg_referee_handle_trigger(HitregReferee *referee,
                                           const HitregWorld *world,
                                           const HitregViewpoint *viewpoint,
                                           const HitregTrigger *trigger,
                                           const HitregMuzzleZone *zones,
                                           size_t zone_count,
                                           HitregNotes *notes,
                                           HitregShot *shot);

// Traces the shot that hitreg_referee_handle_trigger() has just passed, once, if it is not claimed. There is an impact
// for each of its rays, and so none for a projectile or an aimed weapon. A life that has ended is met as cover.
HitregStatus hitreg_referee_trace_shot(HitregReferee *referee,
                                       const HitregWorld *world,
                                       const HitregViewpoint *viewpoint,
                                       HitregNotes *notes,
                                       HitregImpact *impacts,
                                       size_t capacity,
                                       size_t *count);

// Takes back a shot that your own rules refuse. It stops flying, and cannot be claimed.
HitregStatus hitreg_referee_withdraw(HitregReferee *referee, uint32_t command);

// A hitscan claim on nobody.
HitregClaim hitreg_default_claim(void);

// Checks a claim for the shot of `command`, and confirms it, with a verdict for each bullet or pellet. A shot has one
// claim, even if that is refused.
HitregStatus hitreg_referee_handle_claim(HitregReferee *referee,
                                         HitregWorld *world,
                                         const HitregViewpoint *viewpoint,
                                         double now,
                                         uint32_t command,
                                         const HitregClaim *claim,
                                         HitregNotes *notes,
                                         HitregVerdict *verdicts,
                                         size_t capacity,
                                         size_t *count);

// As hitreg_referee_handle_claim(), on a server that has no stream of commands. `weapon` is the one that the server
// knows the shooter to hold. It cannot check the view or the scatter; docs/security.md lists what it does check.
HitregStatus hitreg_referee_handle_request(HitregReferee *referee,
                                           HitregWorld *world,
                                           const HitregViewpoint *viewpoint,
                                           double now,
                                           uint32_t weapon,
                                           const HitregClaim *claim,
                                           const HitregMuzzleZone *zones,
                                           size_t zone_count,
                                           HitregNotes *notes,
                                           HitregVerdict *verdicts,
                                           size_t capacity,
                                           size_t *count);

// No boxes and no stop.
HitregDrawing hitreg_default_drawing(void);

// Tells the server's record what was drawn for the shot of `command`, so that `hitreg explain` can say why your engine
// disagrees. Call it before the next command. It changes no verdict.
HitregStatus hitreg_client_report_drawing(HitregClient *client, uint32_t command, const HitregDrawing *drawing);

// Flies one step of each of the client's projectiles, in the latest command's view, and counts them. A projectile can
// be claimed only as far as it has been flown.
HitregStatus hitreg_referee_fly_with_command(HitregReferee *referee,
                                             const HitregWorld *world,
                                             const HitregViewpoint *viewpoint,
                                             size_t *count);

// Flies those that are judged in the present, ends those whose owner has fallen silent, and counts them. Call it once
// a tick.
HitregStatus hitreg_referee_fly_with_tick(HitregReferee *referee,
                                          const HitregWorld *world,
                                          const HitregViewpoint *viewpoint,
                                          double now,
                                          size_t *count);

// One of the steps that the latest of those two calls counted. To note it, ask once to learn its shot, and again with
// that shot's `notes`.
HitregStatus hitreg_referee_get_step(const HitregReferee *referee,
                                     const HitregWorld *world,
                                     size_t index,
                                     HitregNotes *notes,
                                     HitregStep *step);

HitregStatus hitreg_playback_create(const HitregRulebook *rulebook, HitregPlayback **playback);

HitregStatus hitreg_playback_destroy(HitregPlayback *playback);

// Takes in the snapshot of `tick`, which the server took at `time`. Keep and acknowledge it only if it `is_kept`: a
// copy is not, nor is one that comes too late to be drawn.
HitregStatus hitreg_playback_insert(HitregPlayback *playback, uint32_t tick, double time, bool *is_kept);

// Moves on by the `seconds` that one command covers, and gives the view that the command carries. Call it once before
// each. `arriving` is your estimate of the server's clock, less one trip.
HitregStatus hitreg_playback_advance(HitregPlayback *playback, double seconds, double arriving, HitregView *view);

// Gives the view of a frame that is drawn `seconds` after the latest command. A shot that is fired at this frame
// carries this view, in the next command.
HitregStatus hitreg_playback_frame(HitregPlayback *playback, double seconds, HitregView *view);

// Gives the view of a character that only some snapshots hold, at the time of the latest command or frame. Set
// `max_entity_gap` to use this. `context` may be NULL.
HitregStatus hitreg_playback_entity_view(const HitregPlayback *playback,
                                         HitregIsInSnapshot is_in,
                                         void *context,
                                         HitregView *view);

// `seed` is the one that the server gave this client's referee.
HitregStatus hitreg_armoury_create(const HitregRulebook *rulebook, uint64_t seed, HitregArmoury **armoury);

HitregStatus hitreg_armoury_destroy(HitregArmoury *armoury);

// Fires in the command that has `command` others before it. Send the trigger with that command, if this succeeds. A
// weapon that is not ready is refused as "rate-of-fire" or "no-ammunition", and spends nothing.
//
// `volley` gets a hit location for each bullet or pellet: trace through it and a quarter as far again, which is the
// weapon's range. For a projectile it gets the initial velocity, and for an aimed weapon the unit direction.
HitregStatus hitreg_armoury_fire(HitregArmoury *armoury,
                                 uint32_t command,
                                 const HitregTrigger *trigger,
                                 HitregVec3 *volley,
                                 size_t capacity,
                                 size_t *count);

// Starts a reload in that command, after its shot. Send the reload with it.
HitregStatus hitreg_armoury_reload(HitregArmoury *armoury, uint32_t command, uint32_t weapon);

// The shots that a weapon has left in that command: 0 during a reload, or HITREG_ENDLESS.
HitregStatus hitreg_armoury_ammunition(const HitregArmoury *armoury,
                                       uint32_t command,
                                       uint32_t weapon,
                                       uint32_t *shots);

// Unreal's units, and no path.
HitregRecordSettings hitreg_default_record_settings(void);

// Makes the file.
HitregStatus hitreg_record_writer_create(const HitregRecordSettings *settings, HitregRecordWriter **writer);

HitregStatus hitreg_record_writer_destroy(HitregRecordWriter *writer);

// For a shot of the weapon of this name, which has arrived `now`. `shooter` may be HITREG_NOBODY.
HitregStatus hitreg_notes_create(const HitregRecordWriter *writer,
                                 const char *weapon,
                                 HitregId shooter,
                                 double now,
                                 HitregNotes **notes);

HitregStatus hitreg_notes_destroy(HitregNotes *notes);

// Notes damage that the shot dealt.
HitregStatus hitreg_notes_damage(HitregNotes *notes, const HitregWorld *world, HitregId victim, double amount);

// Notes what the client reports to have hit on its screen, which says more than a claim. With no hits, it saw a miss.
HitregStatus hitreg_notes_seen(HitregNotes *notes,
                               const HitregWorld *world,
                               const HitregSeenHit *hits,
                               size_t count);

// Notes that your own rules refused the shot. `words` can follow "because". The codes "dead-shooter", "overruled" and
// "behind-cover" do not lower a report's agreement.
HitregStatus hitreg_notes_refusal(HitregNotes *notes, const char *code, const char *words);

// Appends a shot, with the frames and walls that bear on it. Call it when nothing more can happen to the shot, and while
// its moment is still in the history. It takes up to a millisecond, and waits for the disk.
HitregStatus hitreg_record_writer_write(HitregRecordWriter *writer,
                                        const HitregWorld *world,
                                        const HitregViewpoint *viewpoint,
                                        const HitregNotes *notes);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HITREG_H */
