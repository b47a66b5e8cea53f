using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Fairshot.Testing
{
    /// <summary>The <c>fairshot</c> command, with your games. It runs on Linux.</summary>
    public static unsafe class Harness
    {
        const int BadInput = 2;

        /// <summary>Runs the command that <c>arguments</c> give, and returns its exit status. The first game is the
        /// default. Call it from Main, before anything else in Fairshot, and then exit.</summary>
        public static int Run(string[] arguments, params GameMaker[] games)
        {
            try { HarnessNative.Load(); }
            catch (Exception failure) when (failure is FairshotException || failure is TypeLoadException)
            {
                Console.Error.WriteLine($"fairshot: {failure.Message}");
                return BadInput;
            }
            return RunCommand(arguments, games);
        }

        // Mono looks for a native library when it compiles a method that calls it.
        [MethodImpl(MethodImplOptions.NoInlining)]
        static int RunCommand(string[] arguments, GameMaker[] games)
        {
            GCHandle[] handles = Array.ConvertAll(games, GCHandle.Alloc);
            using var schema = new Schema();
            (List<string> program, List<string> files) = (ProgramWords(), Assemblies());
            CommandDef def;
            HarnessNative.fairshot_init_command_def(&def, (nuint)sizeof(CommandDef));
            def.Arguments = schema.Keep(arguments);
            def.Games = schema.Keep(Array.ConvertAll(handles, each => MakerOf(each, schema)));
            def.Program = schema.Keep(program);
            def.Files = schema.Keep(files);
            (def.ArgumentCount, def.GameCount, def.ProgramWordCount, def.FileCount) =
                ((nuint)arguments.Length, (nuint)games.Length, (nuint)program.Count, (nuint)files.Count);
            int status = HarnessNative.fairshot_run_command(&def);
            foreach (GCHandle handle in handles) handle.Free();
            return status;
        }

        static MakerDef MakerOf(GCHandle game, Schema schema)
        {
            MakerDef def;
            HarnessNative.fairshot_init_maker_def(&def, (nuint)sizeof(MakerDef));
            def.Name = schema.Keep(((GameMaker)game.Target).Name);
            def.User = (void*)(IntPtr)game;
            def.Make = Instance.MakeFunction;
            return def;
        }

        /// <summary>What starts this program again. Results hold it, so a path below the working folder is
        /// relative.</summary>
        static List<string> ProgramWords()
        {
            string assembly = Assembly.GetEntryAssembly()?.Location;
            // A program that is published as one file has no assembly on disk.
            if (string.IsNullOrEmpty(assembly)) return new List<string> { Environment.GetCommandLineArgs()[0] };
            string here = Directory.GetCurrentDirectory() + "/";
            if (assembly.StartsWith(here, StringComparison.Ordinal)) assembly = assembly.Substring(here.Length);
            return new List<string> { HarnessNative.Runtime, assembly };
        }

        /// <summary>All that lie beside the program, since a runtime loads each only when it is first
        /// needed.</summary>
        static List<string> Assemblies()
        {
            var files = new List<string>(Directory.GetFiles(AppContext.BaseDirectory, "*.dll"));
            files.AddRange(Directory.GetFiles(AppContext.BaseDirectory, "*.exe"));
            files.Sort(StringComparer.Ordinal);
            return files;
        }
    }
}
