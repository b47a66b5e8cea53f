using System;
using System.Collections.Generic;

namespace Fairshot.Testing
{
    /// <summary>How keys, a mouse, a gamepad and a touch screen set the fields of the input in the <c>play</c> command.
    /// A field goes by its name in the fingerprint, such as "reload_ticks".</summary>
    public unsafe class ControlScheme
    {
        public Look Look;
        /// <summary>The eye turns with the look at once, as a soldier's does, and not with the entity.</summary>
        public bool EyeFollowsLook;
        public float? MaxPitchRad;
        /// <summary>For the list of keys on screen. One that is null is not listed.</summary>
        public string ForwardLabel, SideLabel, LookLabel;
        /// <summary>The first is the default. With none, all are offered.</summary>
        public List<Camera> Cameras { get; } = new List<Camera>();
        /// <summary><c>Element</c> says which of the field's numbers the source sets, or sets first.</summary>
        public List<(string Field, AxisSource Source, int Element)> Axes { get; } =
            new List<(string, AxisSource, int)>();
        /// <summary>The first fires.</summary>
        public List<Button> Buttons { get; } = new List<Button>();

        internal virtual Type InputType => null;
        internal virtual void CallSteer(in PlayerIntent intent, Client client, in Drawn self, void* input) { }

        internal ControlsDef Define(byte type, Schema schema)
        {
            ControlsDef def;
            HarnessNative.fairshot_init_controls_def(&def, (nuint)sizeof(ControlsDef));
            (def.Type, def.Look, def.EyeFollowsLook) = (type, Look, EyeFollowsLook);
            def.MaxPitchRad = MaxPitchRad ?? def.MaxPitchRad;
            def.ForwardLabel = schema.Keep(ForwardLabel);
            def.SideLabel = schema.Keep(SideLabel);
            def.LookLabel = schema.Keep(LookLabel);
            def.Cameras = schema.Keep(Cameras.ToArray());
            def.Axes = schema.Keep(Axes.ConvertAll(each => new Axis
            {
                Field = schema.Keep(each.Field), Source = each.Source, Element = (ushort)each.Element,
            }).ToArray());
            def.Buttons = schema.Keep(Buttons.ConvertAll(each => each.Define(schema)).ToArray());
            (def.CameraCount, def.AxisCount, def.ButtonCount) =
                ((nuint)Cameras.Count, (nuint)Axes.Count, (nuint)Buttons.Count);
            return def;
        }
    }

    /// <summary>A scheme that also sets what axes cannot.</summary>
    public abstract class ControlScheme<TInput> : ControlScheme where TInput : unmanaged
    {
        /// <summary>Runs after the axes, and before each update. <c>self</c> is the player's own entity, as last
        /// drawn.</summary>
        public abstract void Steer(in PlayerIntent intent, Client client, in Drawn self, ref TInput input);

        internal sealed override Type InputType => typeof(TInput);
        internal sealed override unsafe void CallSteer(in PlayerIntent intent, Client client, in Drawn self,
            void* input) => Steer(intent, client, self, ref *(TInput*)input);
    }

    /// <summary>An action counts the button's presses. Any other field is set to Value as Mode says.</summary>
    public sealed class Button
    {
        public string Label;
        public string[] Keys, Fields;
        public Pad Pad = Pad.NoPad;
        public bool OnTouchScreen = true;
        public ButtonMode Mode;
        public double Value = 1;

        /// <param name="keys">Each is a browser's KeyboardEvent.code, such as "KeyR", or "Mouse0" to "Mouse2".</param>
        public Button(string label, string field, params string[] keys) =>
            (Label, Fields, Keys) = (label, new[] { field }, keys);

        internal unsafe ButtonDef Define(Schema schema)
        {
            ButtonDef def;
            HarnessNative.fairshot_init_button_def(&def, (nuint)sizeof(ButtonDef));
            def.Label = schema.Keep(Label);
            def.Keys = schema.Keep(Keys);
            def.Fields = schema.Keep(Fields);
            (def.KeyCount, def.FieldCount) = ((nuint)Keys.Length, (nuint)Fields.Length);
            (def.Pad, def.OnTouchScreen, def.Mode, def.Value) = (Pad, OnTouchScreen, Mode, Value);
            return def;
        }
    }
}
