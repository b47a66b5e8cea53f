using System.Collections.Generic;
using System.Diagnostics;

/// <summary>The times of the same work in C++ and in C#, reduced as tests/bench/c_api_bench.cpp does.</summary>
sealed class PairedTimes
{
    readonly List<(long cpp, long csharp)>[] byOrder = { new List<(long, long)>(), new List<(long, long)>() };

    public void Add(bool cppFirst, long cpp, long csharp) => byOrder[cppFirst ? 1 : 0].Add((cpp, csharp));

    public override string ToString()
    {
        double cppUs = 0, csharpUs = 0;
        foreach (var pairs in byOrder)
        {
            // Outside the middle half by ratio, something else may have had the core during one side.
            pairs.Sort((a, b) => ((double)a.csharp / a.cpp).CompareTo((double)b.csharp / b.cpp));
            var middle = pairs.GetRange(pairs.Count / 4, pairs.Count / 2);
            double weight = 1e6 / Stopwatch.Frequency / middle.Count / 2;
            foreach ((long cpp, long csharp) in middle)
            {
                (cppUs, csharpUs) = (cppUs + cpp * weight, csharpUs + csharp * weight);
            }
        }
        return $"{csharpUs:F1} us against {cppUs:F1} us, ratio {csharpUs / cppUs:F2}";
    }
}
