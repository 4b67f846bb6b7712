// Writes one score request as a scene for `hitreg check`. Declare it in the component, call it from
// ServerScoreRequest_Implementation, and add the modules Json and JsonUtilities. It has not been compiled in Unreal.
void ULagCompensationComponent::DumpScene(ABlasterCharacter* Victim, FVector Start, FVector End, double HitTime)
{
    auto Point = [](FVector V) { return FString::Printf(TEXT("{\"x\":%f,\"y\":%f,\"z\":%f}"), V.X, V.Y, V.Z); };
    TArray<FString> Characters;
    for (ABlasterCharacter* Each : TActorRange<ABlasterCharacter>(GetWorld()))
    {
        TArray<FString> Frames;
        for (const FFramePackage& Frame : Each->GetLagCompensation()->FrameHistory)
        {
            FJsonObjectConverter::UStructToJsonObjectString(Frame, Frames.AddDefaulted_GetRef());
        }
        Characters.Add(FString::Printf(TEXT("{\"name\":\"%s\",\"frameHistory\":[%s]}"),
            *Each->GetName(), *FString::Join(Frames, TEXT(","))));
    }
    const FString Request = FString::Printf(
        TEXT("{\"rpc\":\"ServerScoreRequest\",\"shooter\":\"%s\",\"hitCharacter\":\"%s\",")
        TEXT("\"traceStart\":%s,\"hitLocation\":%s,\"hitTime\":%f}"),
        *GetOwner()->GetName(), *Victim->GetName(), *Point(Start), *Point(End), HitTime);
    const FString Scene = FString::Printf(TEXT("{\"maxRecordTime\":%f,\"characters\":[%s],\"requests\":[%s]}"),
        MaxRecordTime, *FString::Join(Characters, TEXT(",")), *Request);
    FFileHelper::SaveStringToFile(Scene, *(FPaths::ProjectSavedDir() / FString::Printf(TEXT("scene-%f.json"), HitTime)));
}
