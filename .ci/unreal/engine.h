// Stand-ins for the few parts of Unreal that the porting guide uses.
#pragma once

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <string>
#include <type_traits>
#include <vector>

#define UPROPERTY(...)
#define UFUNCTION(...)
#define TEXT(text) text

struct FVector { double X, Y, Z; };

template <class T> struct TArray : std::vector<T> {
    void Add(const T& Item) { this->push_back(Item); }
    T& AddDefaulted_GetRef() { return this->emplace_back(); }
};

struct FString {
    std::string Text;
    const char* operator*() const { return Text.c_str(); }
    FString operator/(const FString& Name) const { return {Text + "/" + Name.Text}; }

    template <class... Arguments> static FString Printf(const char* Format, Arguments... Values) {
        static_assert((std::is_scalar_v<Arguments> && ...), "Unreal takes only numbers and pointers");
        std::string Made(std::snprintf(nullptr, 0, Format, Values...), ' ');
        std::snprintf(Made.data(), Made.size() + 1, Format, Values...);
        return {Made};
    }

    static FString Join(const TArray<FString>& Parts, const char* Separator) {
        std::string Whole;
        for (const FString& Part : Parts) Whole += (Whole.empty() ? "" : Separator) + Part.Text;
        return {Whole};
    }
};

struct FMath {
    template <class T> static T Max(T First, T Second) { return std::max(First, Second); }
};

struct FPaths {
    static inline FString Saved;
    static FString ProjectSavedDir() { return Saved; }
};

struct FFileHelper {
    static void SaveStringToFile(const FString& Text, const char* Path) { std::ofstream(Path) << Text.Text; }
};

struct FJsonObjectConverter {
    template <class Struct> static void UStructToJsonObjectString(const Struct& Value, FString& Json) { Json = Value.ToJson(); }
};

struct AActor;

struct UWorld {
    double Seconds = 0;
    std::vector<AActor*> Actors;
    double GetTimeSeconds() const { return Seconds; }
};

struct AActor {
    UWorld* World = nullptr;
    FString Name;
    bool bIsOnServer = false;
    UWorld* GetWorld() const { return World; }
    FString GetName() const { return Name; }
    bool HasAuthority() const { return bIsOnServer; }
};

template <class T> std::vector<T*> TActorRange(UWorld* World) {
    std::vector<T*> Found;
    for (AActor* Actor : World->Actors) Found.push_back(static_cast<T*>(Actor));
    return Found;
}

struct UActorComponent {
    AActor* Owner = nullptr;
    AActor* GetOwner() const { return Owner; }
    UWorld* GetWorld() const { return Owner->World; }
};

struct UCharacterMovementComponent { float NetworkSimulatedSmoothLocationTime = 0.1f; };

struct ACharacter : AActor {
    mutable UCharacterMovementComponent Movement;
    UCharacterMovementComponent* GetCharacterMovement() const { return &Movement; }
};
