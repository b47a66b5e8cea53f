using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Fairshot
{
    /// <summary>Mono's and Unity's ahead-of-time compilers know this attribute by its name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>Every way from native code into C#. Each is static, so that it can be compiled ahead of time, and lets
    /// no exception out. Each does nothing once its handle is disposed of.</summary>
    static unsafe class Callbacks
    {
        // The delegates must live as long as their pointers.
        static readonly Dictionary<string, Delegate> all = new Dictionary<string, Delegate>
        {
            [nameof(Step)] = new Native.TypeDefStep(Step),
            [nameof(PoseHull)] = new Native.TypeDefPoseHull(PoseHull),
            [nameof(FlyRounds)] = new Native.RoundDefFly(FlyRounds),
            [nameof(CastWorld)] = new Native.GameDefCastWorld(CastWorld),
            [nameof(StopRounds)] = new Native.GameDefStopRounds(StopRounds),
            [nameof(SurfaceAt)] = new Native.GameDefSurfaceAt(SurfaceAt),
            [nameof(StepWorld)] = new Native.GameDefStepWorld(StepWorld),
            [nameof(WhilePaused)] = new Native.GameDefWhilePaused(WhilePaused),
            [nameof(ApplyHit)] = new Native.GameDefApplyHit(ApplyHit),
            [nameof(RoundStopped)] = new Native.GameDefRoundStopped(RoundStopped),
            [nameof(ReceiveMessage)] = new Native.GameDefReceiveMessage(ReceiveMessage),
            [nameof(SelectVisible)] = new Native.GameDefSelectVisible(SelectVisible),
            [nameof(Change)] = new Native.ChangeFunction(Change),
            [nameof(RunJob)] = new Native.JobSystemRun(RunJob),
            [nameof(Log)] = new Native.HooksLog(Log),
            [nameof(OnEvent)] = new Native.HostDefOnEvent(OnEvent),
            [nameof(Admit)] = new Native.RoomDefAdmit(Admit),
            [nameof(Unseat)] = new Native.RoomDefUnseat(Unseat),
            [nameof(Briefing)] = new Native.RoomDefBriefing(Briefing),
        };

        public static IntPtr PointerTo(string name) => Marshal.GetFunctionPointerForDelegate(all[name]);

        [MonoPInvokeCallback(typeof(Native.TypeDefStep))]
        static void Step(void* user, byte type, Moment* moment, IntPtr step, StepItem* items, nuint count)
        {
            if (!(Handle.Find(user) is GameHandle side)) return;
            Step.Call call;
            call.User = user;
            call.Pointer = step;
            call.Moment = moment;
            try { side.Game.Step(type, new Step(&call), new NativeSpan<StepItem>(items, (int)count)); }
            catch (Exception failure) { side.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(Native.TypeDefPoseHull))]
        static void PoseHull(void* user, byte type, Moment* moment, void* state, Part* parts, nuint count)
        {
            if (!(Handle.Find(user) is GameHandle side)) return;
            try { side.Game.PoseHull(type, *moment, new State(state), new Span<Part>(parts, (int)count)); }
            catch (Exception failure) { side.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(Native.RoundDefFly))]
        static void FlyRounds(void* user, byte kind, Moment* moment, RoundBatch* rounds)
        {
            if (!(Handle.Find(user) is GameHandle side)) return;
            try { side.Game.FlyRounds(kind, *moment, *rounds); }
            catch (Exception failure) { side.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(Native.GameDefCastWorld))]
        static float CastWorld(void* user, Vec3d* from, Vec3d* to)
        {
            if (!(Handle.Find(user) is GameHandle side)) return 1;
            try { return side.Game.CastWorld(*from, *to); }
            catch (Exception failure) { side.Fail(failure); }
            return 1;
        }

        [MonoPInvokeCallback(typeof(Native.GameDefStopRounds))]
        static void StopRounds(void* user, RoundBatch* rounds)
        {
            if (!(Handle.Find(user) is GameHandle side)) return;
            try { CastEach(side.Game, rounds); }
            catch (Exception failure) { side.Fail(failure); }
        }

        static void CastEach(Game game, RoundBatch* rounds)
        {
            Vec3d from, to;
            for (int i = 0; i < (int)rounds->Count; ++i)
            {
                (from.X, from.Y, from.Z) = (rounds->FromX[i], rounds->FromY[i], rounds->FromZ[i]);
                (to.X, to.Y, to.Z) = (rounds->ToX[i], rounds->ToY[i], rounds->ToZ[i]);
                rounds->Reach[i] = game.CastWorld(from, to);
            }
        }

        [MonoPInvokeCallback(typeof(Native.GameDefSurfaceAt))]
        static void SurfaceAt(void* user, Vec3d* point, Vec3d* direction, Surface* surface)
        {
            if (!(Handle.Find(user) is GameHandle side)) return;
            try { side.Game.SurfaceAt(*point, *direction, ref *surface); }
            catch (Exception failure) { side.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(Native.GameDefStepWorld))]
        static void StepWorld(void* user, IntPtr world)
        {
            if (!(Handle.Find(user) is GameHandle side)) return;
            try { side.Game.StepWorld(side.Lend(world)); }
            catch (Exception failure) { side.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(Native.GameDefWhilePaused))]
        static void WhilePaused(void* user, IntPtr world, double pausedS)
        {
            if (!(Handle.Find(user) is GameHandle side)) return;
            try { side.Game.WhilePaused(side.Lend(world), pausedS); }
            catch (Exception failure) { side.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(Native.GameDefApplyHit))]
        static byte ApplyHit(void* user, IntPtr world, Hit* hit, void* judgedState)
        {
            if (!(Handle.Find(user) is GameHandle side)) return 0;
            try { return side.Game.ApplyHit(side.Lend(world), *hit, new State(judgedState)); }
            catch (Exception failure) { side.Fail(failure); }
            return 0;
        }

        [MonoPInvokeCallback(typeof(Native.GameDefRoundStopped))]
        static void RoundStopped(void* user, IntPtr world, Key* round, byte kind, Vec3d* point)
        {
            if (!(Handle.Find(user) is GameHandle side)) return;
            try { side.Game.RoundStopped(side.Lend(world), *round, kind, *point); }
            catch (Exception failure) { side.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(Native.GameDefReceiveMessage))]
        static void ReceiveMessage(void* user, IntPtr world, Message* message)
        {
            if (!(Handle.Find(user) is GameHandle side)) return;
            try { side.Game.ReceiveMessage(side.Lend(world), *message); }
            catch (Exception failure) { side.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(Native.GameDefSelectVisible))]
        static void SelectVisible(void* user, IntPtr world, ushort viewer, EntityView* entities, Bool* shown,
            nuint count)
        {
            if (!(Handle.Find(user) is GameHandle side)) return;
            var views = new NativeSpan<EntityView>(entities, (int)count);
            try { side.Game.SelectVisible(side.Lend(world), viewer, views, new Span<bool>(shown, (int)count)); }
            catch (Exception failure) { side.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(Native.ChangeFunction))]
        static void Change(void* state, void* argument)
        {
            var header = (World.ChangeHeader*)argument;
            if (!(Handle.Find(header->User) is GameHandle side)) return;
            try { side.LentWorld.ApplyChange(header, state); }
            catch (Exception failure) { side.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(Native.JobSystemRun))]
        static void RunJob(void* user, nuint count, IntPtr function, void* context)
        {
            var job = new Job(function, context);
            Handle owner = Handle.Find(user);
            try
            {
                owner?.Jobs.Run((int)count, job);
                if (owner != null) return;
            }
            catch (Exception failure) { owner.Fail(failure); }
            // An index that is out of range tells the library that the work was not done.
            job.Run((int)count, 0);
        }

        [MonoPInvokeCallback(typeof(Native.HooksLog))]
        static void Log(void* user, byte* line)
        {
            if (!(Handle.Find(user) is GameHandle side)) return;
            try { side.Log?.Invoke(Utf8.Decode(line)); }
            catch (Exception failure) { side.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(Native.HostDefOnEvent))]
        static void OnEvent(void* user, SessionEvent* happened)
        {
            if (!(Handle.Find(user) is Host host)) return;
            try { host.OnEvent?.Invoke(new HostEvent(*happened)); }
            catch (Exception failure) { host.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(Native.RoomDefAdmit))]
        static ushort Admit(void* user, ulong userId, void* data, nuint size)
        {
            if (!(Handle.Find(user) is Server server)) return Constants.NoClient;
            try { return server.Room.Admit(userId, new NativeSpan<byte>(data, (int)size)); }
            catch (Exception failure) { server.Fail(failure); }
            return Constants.NoClient;
        }

        [MonoPInvokeCallback(typeof(Native.RoomDefUnseat))]
        static void Unseat(void* user, ushort client, DisconnectReason reason)
        {
            if (!(Handle.Find(user) is Server server)) return;
            try { server.Room.Unseat(client, reason); }
            catch (Exception failure) { server.Fail(failure); }
        }

        [MonoPInvokeCallback(typeof(Native.RoomDefBriefing))]
        static nuint Briefing(void* user, void* buffer, nuint capacity)
        {
            if (!(Handle.Find(user) is Server server)) return 0;
            try { return (nuint)server.Room.WriteBriefing(new Span<byte>(buffer, (int)capacity)); }
            catch (Exception failure) { server.Fail(failure); }
            return 0;
        }
    }
}
