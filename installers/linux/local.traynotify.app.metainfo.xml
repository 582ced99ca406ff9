<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.traynotify.app</id>
  <name>traynotify</name>
  <summary>Reminds you to drink, move and wind down</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      This small app sits in the tray and reminds you to drink some water, to get up and
      move, and to wind down for the night. It waits while you are away, in a call or watching
      a film.
    </p>
    <p>
      A reminder is answered in one click, the menu always says why it is silent, and all data
      stays on your machine.
    </p>
  </description>
  <launchable type="desktop-id">traynotify.desktop</launchable>
  <provides>
    <binary>traynotify</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="{version}" date="{date}"/>
  </releases>
</component>
