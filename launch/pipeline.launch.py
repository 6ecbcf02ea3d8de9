"""Start the fer_ros graph: the same nodes as `fer-ros run`."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

from fer_ros.nodes.graph import NAMESPACE, RESTART_DELAY, plan
from fer_ros.nodes.params_file import read_params_file

ARGUMENTS = {
    "source": ("", "Camera index, video, image folder, bag or stream URL. Camera 0 if not given."),
    "image_topic": ("", "Use a camera that is already running, in place of a source."),
    "params_file": ("", "A YAML file of parameters."),
    "namespace": (NAMESPACE, "The namespace of the nodes and their topics; one for each camera."),
    "view": ("false", "Serve a live page on this machine."),
    "use_sim_time": ("false", "Follow /clock."),
}


def generate_launch_description():
    """Declare the arguments; the nodes depend on their values."""
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=nodes)])


def nodes(context):
    """Turn the graph's plan into launch actions."""
    given = {name: LaunchConfiguration(name).perform(context) for name in ARGUMENTS}
    view, sim_time = (IfCondition(given[n]).evaluate(context) for n in ("view", "use_sim_time"))
    file, namespace = given["params_file"], given["namespace"]
    overrides = {"source": given["source"], "use_sim_time": sim_time}
    processes = plan(
        read_params_file(file, namespace) if file else {},
        {name: value for name, value in overrides.items() if value},
        namespace,
        given["image_topic"],
        view,
    )
    return [node(process) for process in processes]


def node(process):
    """A node that is restarted when it dies, unless its exit ends the graph."""

    def on_exit(event, context):
        if context.is_shutdown or (fate := process.exited(event.returncode)) == "restart":
            return None
        return Shutdown(reason=f"{process.name} has {fate}")

    return Node(
        package="fer_ros",
        executable=process.name,
        namespace=process.namespace,
        arguments=process.arguments,
        parameters=[dict(process.parameters)],
        remappings=list(process.remappings.items()),
        output="screen",
        respawn=True,
        respawn_delay=RESTART_DELAY,
        on_exit=on_exit,
    )
