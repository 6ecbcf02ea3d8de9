# Every parameter at its default. Copy this file, and keep what you change.

/**:
  ros__parameters:
    # Degrees clockwise by which the image must be turned to stand upright.
    rotation: 0
    # `auto` takes raw images if there are any, and otherwise `<topic>/compressed`.
    image_transport: "auto"
    # A model from `fer-ros train`; empty for the one that ships.
    model: ""
    # Folder of enrolled people; empty for `fer_ros/people` in the user's data folder.
    people: ""
    # Publish TF and the REP-155 topics, where their message packages are installed.
    ros4hri: true
    # Length of each face's sliding window, in seconds.
    window: 0.8

/**/camera:
  ros__parameters:
    # Camera index, video, picture, image folder, bag, stream URL, or `simulation://`.
    source: "0"
    # The image topic to play, if the source is a bag with several.
    topic: ""
    # Start a recording again when it ends.
    loop: false
    # The optical frame's name; empty for a bag's own, or `<namespace>_camera`.
    frame_id: ""
    # Quality of `image_raw/compressed`.
    jpeg_quality: 90

/**/face_detector:
  ros__parameters:
    # `auto` is YuNet where its file can be had, and otherwise Viola-Jones.
    detector: "auto"
    # Searches for new faces, a second.
    detection_rate: 3.0
    # Larger images are shrunk to this long side for the search.
    detection_size: 512

/**/head_tracker:
  ros__parameters:
    # Degrees along the image's long side, without `camera_info`.
    field_of_view: 60.0
    # Narrowest face that is followed, in pixels; 0 for 1/32 of the image's long side, kept between 20 and 48.
    min_face: 0
    # Most faces followed at once.
    max_faces: 32
    # Particles in each face's filter.
    particles: 64
    # Where a template's 128 points lie: astride edges, on them, or anywhere.
    interest_points: "paired"
    # Frontal crops, and so emotions, a second.
    emotion_rate: 10.0
    # Seed of the particle filters.
    seed: 0
    # A TF frame that stands still, such as `odom`, if the camera turns.
    fixed_frame: ""

/**/classifier:
  ros__parameters:
    # Adapt to each person as they are watched.
    adapt: true

/**/viewer:
  ros__parameters:
    # Port of the page on loopback; 0 for any free one.
    port: 8080
