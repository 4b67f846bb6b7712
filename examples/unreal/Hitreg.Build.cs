// Links hitreg's C library into an Unreal project. It has not been run in the engine.
using System.IO;
using UnrealBuildTool;

public class Hitreg : ModuleRules {
    public Hitreg(ReadOnlyTargetRules Target) : base(Target) {
        Type = ModuleType.External;
        PublicSystemIncludePaths.Add(ModuleDirectory);
        bool bWindows = Target.Platform == UnrealTargetPlatform.Win64;
        PublicAdditionalLibraries.Add(Path.Combine(ModuleDirectory, bWindows ? "hitreg_c.lib" : "libhitreg_c.a"));
        if (bWindows) PublicSystemLibraries.AddRange(new[] { "ntdll.lib", "userenv.lib", "ws2_32.lib", "dbghelp.lib" });
    }
}
