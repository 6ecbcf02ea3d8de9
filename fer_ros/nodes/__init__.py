"""The ROS 2 graph: one module a node, wired together in `graph`. Only this package imports rclpy.

`base` is what every node is built on, `extras` what nodes offer beside their stage, and `control`
runs the graph from outside.
"""
