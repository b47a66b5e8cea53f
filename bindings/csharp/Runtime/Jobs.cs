using System;

namespace Fairshot
{
    /// <summary>A parallel for loop on your own threads, which shares out the work of a large match.</summary>
    public interface IJobSystem
    {
        /// <summary>How many calls of a job can run at once.</summary>
        int Workers { get; }

        /// <summary>Calls <c>job.Run(index, worker)</c> once for each index below <c>count</c>, and returns when all
        /// have finished. <c>worker</c> differs between any two calls that overlap.</summary>
        void Run(int count, Job job);
    }

    public readonly unsafe struct Job
    {
        readonly IntPtr function;
        readonly void* context;

        internal Job(IntPtr function, void* context)
        {
            this.function = function;
            this.context = context;
        }

        public void Run(int index, int worker) =>
            ((delegate* unmanaged[Cdecl]<void*, nuint, nuint, void>)function)(context, (nuint)index, (nuint)worker);
    }
}
