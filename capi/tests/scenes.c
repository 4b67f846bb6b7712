// Judges a scene through the header alone, and prints what `hitreg check SCENE --json` prints.
//
// It is a test, and not a reader of scenes: walls must be boxes, and the characters must share their frames' times.

#include <cjson/cJSON.h>
#include <hitreg.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_WALLS 64
#define MAX_CHARACTERS 64

static const cJSON* characters;

static void fail(const char* message) {
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static void check(HitregStatus status) {
    if (status != HITREG_STATUS_OK) fail(hitreg_last_message());
}

static const cJSON* get(const cJSON* object, const char* key) { return cJSON_GetObjectItem(object, key); }

static double number(const cJSON* object, const char* key) { return cJSON_GetNumberValue(get(object, key)); }

static HitregVec3 vector(const cJSON* object) {
    return (HitregVec3){number(object, "x"), number(object, "y"), number(object, "z")};
}

// Unreal's FRotator::Quaternion.
static HitregQuat rotation(const cJSON* rotator) {
    const double half_radians = acos(-1) / 360;
    const double pitch = number(rotator, "pitch") * half_radians;
    const double yaw = number(rotator, "yaw") * half_radians;
    const double roll = number(rotator, "roll") * half_radians;
    return (HitregQuat){
        cos(roll) * sin(pitch) * sin(yaw) - sin(roll) * cos(pitch) * cos(yaw),
        -cos(roll) * sin(pitch) * cos(yaw) - sin(roll) * cos(pitch) * sin(yaw),
        cos(roll) * cos(pitch) * sin(yaw) - sin(roll) * sin(pitch) * cos(yaw),
        cos(roll) * cos(pitch) * cos(yaw) + sin(roll) * sin(pitch) * sin(yaw),
    };
}

static HitregBox box(const cJSON* object) {
    return (HitregBox){{vector(get(object, "location")), rotation(get(object, "rotation"))},
                       vector(get(object, "boxExtent"))};
}

static HitregVec3 corner(HitregBox of, int sides) {
    const HitregQuat q = of.transform.rotation;
    const HitregVec3 v = {sides & 1 ? of.extent.x : -of.extent.x, sides & 2 ? of.extent.y : -of.extent.y,
                          sides & 4 ? of.extent.z : -of.extent.z};
    const HitregVec3 t = {2 * (q.y * v.z - q.z * v.y), 2 * (q.z * v.x - q.x * v.z), 2 * (q.x * v.y - q.y * v.x)};
    return (HitregVec3){
        of.transform.location.x + v.x + q.w * t.x + q.y * t.z - q.z * t.y,
        of.transform.location.y + v.y + q.w * t.y + q.z * t.x - q.x * t.z,
        of.transform.location.z + v.z + q.w * t.z + q.x * t.y - q.y * t.x,
    };
}

static void add_walls(HitregWorld* world, const cJSON* walls) {
    static const uint32_t CUBE[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                      2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    HitregVec3 vertices[MAX_WALLS * 8];
    uint32_t indices[MAX_WALLS * 36];
    uint32_t count = 0;
    const cJSON* wall;
    cJSON_ArrayForEach(wall, walls) {
        if (count == MAX_WALLS) fail("too many walls");
        for (int sides = 0; sides < 8; ++sides) vertices[count * 8 + sides] = corner(box(wall), sides);
        for (int index = 0; index < 36; ++index) indices[count * 36 + index] = count * 8 + CUBE[index];
        ++count;
    }
    check(hitreg_world_set_triangles(world, vertices, count * 8, indices, count * 12));
}

static bool have_same_names(const cJSON* boxes, const cJSON* others) {
    const cJSON* named;
    cJSON_ArrayForEach(named, boxes) {
        if (!get(others, named->string)) return false;
    }
    return cJSON_GetArraySize(boxes) == cJSON_GetArraySize(others);
}

static HitregLayout* make_layout(const cJSON* boxes) {
    HitregHitbox hitboxes[HITREG_MAX_HITBOXES];
    size_t count = 0;
    const cJSON* named;
    cJSON_ArrayForEach(named, boxes) {
        if (count == HITREG_MAX_HITBOXES) fail("too many boxes");
        hitboxes[count] = hitreg_default_hitbox();
        hitboxes[count].name = named->string;
        hitboxes[count++].extent = box(named).extent;
    }
    HitregLayout* layout;
    check(hitreg_layout_create(hitboxes, count, &layout));
    return layout;
}

static void pose(HitregWorld* world, HitregId id, const cJSON* frame) {
    // The boxes that each character's layout was made from, which give its order.
    static const cJSON* layouts[MAX_CHARACTERS];
    const cJSON* boxes = get(frame, "hitBoxInfo");
    if (!layouts[id] || !have_same_names(boxes, layouts[id])) {
        HitregLayout* layout = make_layout(boxes);
        check(layouts[id] ? hitreg_character_set_layout(world, id, layout) : hitreg_character_add(world, id, layout));
        check(hitreg_layout_destroy(layout));
        layouts[id] = boxes;
    }
    if (cJSON_IsTrue(get(frame, "teleported"))) check(hitreg_character_teleport(world, id));

    HitregBox placed[HITREG_MAX_HITBOXES];
    size_t count = 0;
    const cJSON* named;
    cJSON_ArrayForEach(named, layouts[id]) { placed[count++] = box(get(boxes, named->string)); }
    check(hitreg_character_pose(world, id, &placed[0].transform, placed, count));
}

// It is infinite if there is none.
static double time_after(double time) {
    double next = INFINITY;
    const cJSON* character;
    const cJSON* frame;
    cJSON_ArrayForEach(character, characters) {
        cJSON_ArrayForEach(frame, get(character, "frameHistory")) {
            if (number(frame, "time") > time) next = fmin(next, number(frame, "time"));
        }
    }
    return next;
}

static void record_frames(HitregWorld* world) {
    uint32_t tick = 0;
    for (double time = time_after(-INFINITY); isfinite(time); time = time_after(time)) {
        for (int id = 0; id < cJSON_GetArraySize(characters); ++id) {
            const cJSON* frame;
            cJSON_ArrayForEach(frame, get(cJSON_GetArrayItem(characters, id), "frameHistory")) {
                if (number(frame, "time") == time) pose(world, (HitregId)id, frame);
            }
        }
        check(hitreg_world_record(world, tick++, time));
    }
}

static const char* name_of(HitregId id) {
    return cJSON_GetStringValue(get(cJSON_GetArrayItem(characters, (int)id), "name"));
}

// A name that nobody has gets an id that nobody has.
static HitregId id_of(const cJSON* name) {
    HitregId id = 0;
    while (name_of(id) && strcmp(name_of(id), cJSON_GetStringValue(name)) != 0) ++id;
    return id;
}

static HitregStatus confirm(HitregWorld* world, const cJSON* request, HitregVerdict* verdicts, size_t* count) {
    HitregViewpoint viewpoint = hitreg_default_viewpoint();
    viewpoint.time = hitreg_time_of_seconds(number(request, "hitTime"));
    if (get(request, "shooter")) viewpoint.shooter = id_of(get(request, "shooter"));
    const HitregVec3 start = vector(get(request, "traceStart"));
    const char* rpc = cJSON_GetStringValue(get(request, "rpc"));

    if (strcmp(rpc, "ShotgunServerScoreRequest") == 0) {
        HitregId victims[HITREG_MAX_PELLETS];
        HitregVec3 locations[HITREG_MAX_PELLETS];
        size_t victim_count = 0;
        size_t location_count = 0;
        const cJSON* item;
        cJSON_ArrayForEach(item, get(request, "hitCharacters")) {
            victims[victim_count++ % HITREG_MAX_PELLETS] = id_of(item);
        }
        cJSON_ArrayForEach(item, get(request, "hitLocations")) {
            locations[location_count++ % HITREG_MAX_PELLETS] = vector(item);
        }
        return hitreg_confirm_shotgun(world, &viewpoint, victims, victim_count, start, locations, location_count,
                                      verdicts, HITREG_MAX_PELLETS, count);
    }
    *count = 1;
    const HitregId victim = id_of(get(request, "hitCharacter"));
    if (strcmp(rpc, "ProjectileServerScoreRequest") == 0) {
        const HitregBallistics ballistics = hitreg_default_ballistics();
        const HitregVec3 velocity = vector(get(request, "initialVelocity"));
        return hitreg_confirm_projectile(world, &viewpoint, victim, start, velocity, &ballistics, HITREG_WHOLE_FLIGHT,
                                         verdicts);
    }
    return hitreg_confirm_hit(world, &viewpoint, victim, start, vector(get(request, "hitLocation")), verdicts);
}

static void judge(HitregWorld* world, const cJSON* request) {
    static HitregVerdict verdicts[HITREG_MAX_PELLETS];
    size_t count = 0;
    const HitregStatus status = confirm(world, request, verdicts, &count);
    if (status == HITREG_STATUS_REFUSED) {
        printf("{\"hits\": [], \"verdict\": \"refused\", \"reason\": \"%s\"}\n", hitreg_last_code());
        return;
    }
    check(status);

    int hits = 0;
    bool is_blocked = false;
    printf("{\"hits\": [");
    for (const HitregVerdict* verdict = verdicts; verdict < verdicts + count; ++verdict) {
        is_blocked |= verdict->kind == HITREG_VERDICT_KIND_BLOCKED;
        if (verdict->kind != HITREG_VERDICT_KIND_HIT) continue;
        const HitregImpact* hit = &verdict->impact;
        printf("%s{\"character\": \"%s\", \"box\": \"%s\", ", hits++ ? ", " : "", name_of(hit->id), hit->hitbox);
        printf("\"location\": {\"x\": %.3f, \"y\": %.3f, \"z\": %.3f}}", hit->location.x, hit->location.y,
               hit->location.z);
    }
    printf("], \"verdict\": \"%s\"}\n", hits ? "hit" : is_blocked ? "blocked" : "miss");
}

static cJSON* load(const char* path) {
    static char text[1 << 22];
    FILE* file = fopen(path, "rb");
    if (!file) fail("the scene cannot be opened");
    cJSON* scene = cJSON_ParseWithLength(text, fread(text, 1, sizeof text, file));
    fclose(file);
    if (!scene || get(scene, "level") || get(scene, "projectile")) fail("this test cannot read that scene");
    return scene;
}

int main(int count, char** arguments) {
    if (count != 4) fail("usage: hitreg-scenes check SCENE --json");
    cJSON* scene = load(arguments[2]);
    characters = get(scene, "characters");
    if (cJSON_GetArraySize(characters) > MAX_CHARACTERS) fail("too many characters");

    HitregSettings settings = hitreg_default_settings();
    if (get(scene, "maxRecordTime")) settings.max_record_time = number(scene, "maxRecordTime");
    HitregWorld* world;
    check(hitreg_world_create(&settings, &world));
    add_walls(world, get(scene, "walls"));
    record_frames(world);

    const cJSON* request;
    cJSON_ArrayForEach(request, get(scene, "requests")) { judge(world, request); }
    check(hitreg_world_destroy(world));
    cJSON_Delete(scene);
    return 0;
}
