// The porting guide's code, in classes with the course's names, and a model of how Unreal draws another player.
#include <cmath>
#include <deque>
#include <random>

#include "engine.h"

struct FFramePackage {
    double Time;
    FString ToJson() const {
        return FString::Printf(R"({"time":%f,"hitBoxInfo":{"head":{"location":{"x":500,"y":0,"z":0},)"
                               R"("rotation":{"pitch":0,"yaw":0,"roll":0},"boxExtent":{"x":9,"y":9,"z":9}}}})", Time);
    }
};

class ABlasterCharacter;

class ULagCompensationComponent : public UActorComponent {
public:
    float SentTime = 0;
    void ServerScoreRequest(ABlasterCharacter*, const FVector&, const FVector&, float HitTime) { SentTime = HitTime; }
    void DumpScene(ABlasterCharacter* Victim, FVector Start, FVector End, double HitTime);

private:
    std::vector<FFramePackage> FrameHistory = {{1.1}, {1.0}};
    float MaxRecordTime = 4.f;
};

class ABlasterCharacter : public ACharacter {
public:
    ABlasterCharacter(UWorld& InWorld, const char* InName) {
        World = &InWorld;
        Name = {InName};
        LagCompensation.Owner = this;
        InWorld.Actors.push_back(this);
    }
    ULagCompensationComponent* GetLagCompensation() { return &LagCompensation; }
#include "snippet1.inc"

private:
    ULagCompensationComponent LagCompensation;
};

#include "snippet2.inc"
#include "../../examples/unreal/DumpScene.cpp"

static double SentTime(ABlasterCharacter* BlasterOwnerCharacter, ABlasterCharacter* BlasterCharacter) {
    const FVector Start{}, HitTarget{};
#include "snippet3.inc"
    return BlasterOwnerCharacter->GetLagCompensation()->SentTime;
}

// At 600 cm/s, with a turn after each `Leg` seconds.
static double PlaceAt(double Time, double Leg) { return 600 * std::abs(std::fmod(Time, 2 * Leg) - Leg); }

struct Errors { double Original = 0, Drawn = 0; };

// The mean distances from where a victim is drawn to where each time puts them.
static Errors Measure(double Leg) {
    struct Update { double Arrival, PoseTime, Place, Velocity; };
    const double Trip = 0.06, Frame = 1.0 / 144;
    const int Frames = 144 * 120;
    UWorld Server, Client;
    ABlasterCharacter Real(Server, "real"), Proxy(Client, "proxy"), Shooter(Client, "shooter");
    Real.bIsOnServer = true;
    std::minstd_rand Dice(1);
    std::deque<Update> Link;
    double Capsule = 0, Velocity = 0, MeshOffset = 0;
    bool bHasBegun = false;
    Errors Sum;
    for (int Count = -144; Count < Frames; ++Count) {
        const double Now = 2 + Count * Frame;
        while (Server.Seconds + 1.0 / 30 <= Now) {
            Server.Seconds += 1.0 / 30;
            Real.TrackPoseTime(1.f / 30);
            const double Place = PlaceAt(Server.Seconds, Leg), Jitter = 0.02 * (Dice() % 1001 / 1000.0 - 0.5);
            const double Speed = (Place - PlaceAt(Server.Seconds - 1e-4, Leg)) / 1e-4;
            if (Dice() % 20 != 0) Link.push_back({Server.Seconds + Trip + Jitter, Real.PoseTime, Place, Speed});
        }
        for (; !Link.empty() && Link.front().Arrival <= Now; Link.pop_front()) {
            MeshOffset = bHasBegun ? MeshOffset + Capsule - Link.front().Place : 0;
            bHasBegun = true;
            Capsule = Link.front().Place;
            Velocity = Link.front().Velocity;
            Proxy.PoseTime = Link.front().PoseTime;
            Proxy.OnRep_PoseTime();
        }
        Capsule += Velocity * Frame;
        MeshOffset *= 1 - Frame / 0.1;
        Proxy.TrackPoseTime(Frame);
        if (Count >= 0) {
            Sum.Original += std::abs(Capsule + MeshOffset - PlaceAt(Now - Trip, Leg)) / Frames;
            Sum.Drawn += std::abs(Capsule + MeshOffset - PlaceAt(SentTime(&Shooter, &Proxy), Leg)) / Frames;
        }
    }
    return Sum;
}

int main(int, char** Arguments) {
    UWorld World;
    ABlasterCharacter Shooter(World, "shooter"), Victim(World, "victim");
    FPaths::Saved = {Arguments[1]};
    Shooter.GetLagCompensation()->DumpScene(&Victim, {0, 0, 0}, {500, 0, 0}, 1.05);

    const Errors Straight = Measure(1000), Turning = Measure(1);
    std::printf("cm off by the original's time and the drawn time: %.1f and %.1f in a straight run, %.1f and %.1f with turns\n",
                Straight.Original, Straight.Drawn, Turning.Original, Turning.Drawn);
    return Straight.Drawn < 0.1 && Turning.Drawn < Turning.Original ? 0 : 1;
}
