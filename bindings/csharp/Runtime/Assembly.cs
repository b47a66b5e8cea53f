[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Fairshot.Testing")]
