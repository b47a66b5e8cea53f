using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Fairshot.Testing")]
// Every call that can fail has an Error of 512 bytes on its stack, which only a failure writes or reads.
[module: SkipLocalsInit]

#if !NET5_0_OR_GREATER
namespace System.Runtime.CompilerServices
{
    /// <summary>The compiler knows this attribute by its name.</summary>
    [AttributeUsage(AttributeTargets.Module)]
    sealed class SkipLocalsInitAttribute : Attribute { }
}
#endif
