"""The name under which `LauncherFolder` was released."""

from .launcher_folder import LauncherFolder as Toolbox

__all__ = ["Toolbox"]
