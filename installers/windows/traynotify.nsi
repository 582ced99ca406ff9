; The installer, for one user and with no admin rights. build.py gives VERSION, FOLDER, ICON, SETUP.
; /S is silent and /D=folder chooses the place. Status 2 means that it gave up.

; Debian's NSIS can make a 64-bit installer, which a 64-bit Wine needs. NSIS's own download cannot.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif

!include LogicLib.nsh
!include MUI2.nsh
!include Sections.nsh
!include WinMessages.nsh
!include WinVer.nsh
!include x64.nsh

!define WINDOWS_KEY "Software\Microsoft\Windows\CurrentVersion"
!define UNINSTALL_KEY "${WINDOWS_KEY}\Uninstall\traynotify"
!define APP_ID "traynotify.traynotify"
!define ACTIVATOR_ID "{6F1D0C52-8B7E-4A39-9C44-D2A7E35B10F8}"
!define NOT_RUNNING 3 ; what `traynotify status` then exits with
!define UNINSTALLER "$INSTDIR\traynotify-uninstall.exe"

Name "traynotify"
OutFile "${SETUP}"
BrandingText "traynotify ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
AllowSkipFiles off
InstallDir "$LOCALAPPDATA\Programs\traynotify"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" "InstallLocation"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_FINISHPAGE_RUN "$INSTDIR\traynotify-tray.exe"
!define MUI_FINISHPAGE_TEXT "traynotify lives by the clock, as a small drop. If you cannot see it, look behind the ^ arrow."
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your settings and history stay where they are."
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Var InUse
Var WasRunning

; Windows lets nobody write to a program that is running.
!macro NoteIfInUse program
  ${If} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${If} ${Errors}
      StrCpy $InUse 1
    ${Else}
      FileClose $0
    ${EndIf}
  ${EndIf}
!macroend

!macro RunCommand arguments
  nsExec::Exec /TIMEOUT=30000 '"$INSTDIR\traynotify.exe" ${arguments}'
  Pop $0
!macroend

!macro ChangePath option
  !insertmacro RunCommand ${option}
  ${If} $0 != 0
    DetailPrint "PATH could not be changed ($0)."
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

; NSIS wants its own copy of each function for the uninstaller.
!macro SharedFunctions un
  Function ${un}CheckInUse
    StrCpy $InUse 0
    !insertmacro NoteIfInUse traynotify.exe
    !insertmacro NoteIfInUse traynotify-tray.exe
  FunctionEnd

  ; Asks a running copy to save and quit. If it stays, this gives up before anything has changed.
  Function ${un}QuitApp
    Call ${un}CheckInUse
    ${If} $InUse == 1 ; by the app, or only by its window
      !insertmacro RunCommand status
      ${If} $0 != ${NOT_RUNNING}
        StrCpy $WasRunning 1
      ${EndIf}
    ${EndIf}
    ${DoWhile} $InUse == 1
      DetailPrint "Asking traynotify to quit"
      !insertmacro RunCommand quit
      !insertmacro RunCommand --end-window
      ${For} $1 1 60
        Call ${un}CheckInUse
        ${If} $InUse == 0
          Return
        ${EndIf}
        Sleep 250
      ${Next}
      ${IfNot} ${Cmd} 'MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "traynotify is still running. Quit it from its menu, then try again." /SD IDCANCEL IDRETRY'
        SetErrorLevel 2
        Abort "traynotify is still running, so nothing was changed."
      ${EndIf}
    ${Loop}
  FunctionEnd
!macroend
!insertmacro SharedFunctions ""
!insertmacro SharedFunctions "un."

Section "traynotify"
  SectionIn RO
  Call QuitApp
  RMDir /r "$INSTDIR\traynotify-runtime" ; an older version's libraries must not mix with these
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "${UNINSTALLER}"
  CreateShortcut "$SMPROGRAMS\traynotify.lnk" "$INSTDIR\traynotify-tray.exe" "--launcher"

  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "traynotify"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "$INSTDIR\traynotify-tray.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"${UNINSTALLER}"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" "QuietUninstallString" '"${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "OnPath" 0
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "EstimatedSize" $0
SectionEnd

Section "Commands in terminals (PATH)" PathSection
  !insertmacro ChangePath --add-to-path
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "OnPath" 1
SectionEnd

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIf} ${IsNativeIA32}
    MessageBox MB_ICONSTOP "traynotify needs 64-bit Windows 10 or later." /SD IDOK
    SetErrorLevel 2
    Abort
  ${EndIf}
  ReadRegDWORD $0 HKCU "${UNINSTALL_KEY}" "OnPath"
  ${If} $0 == "0"
    !insertmacro UnselectSection ${PathSection}
  ${EndIf}
FunctionEnd

; A silent upgrade has no last page to start the app from, and must not end the reminders.
Function .onInstSuccess
  ${If} ${Silent}
  ${AndIf} $WasRunning == 1
    Exec '"$INSTDIR\traynotify-tray.exe"'
  ${EndIf}
FunctionEnd

; Only by name: the user may have chosen a folder that holds other things.
Section "Uninstall"
  Call un.QuitApp
  !insertmacro ChangePath --remove-from-path
  Delete "$SMPROGRAMS\traynotify.lnk"
  RMDir /r "$INSTDIR\traynotify-runtime"
  Delete "$INSTDIR\traynotify.exe"
  Delete "$INSTDIR\traynotify-tray.exe"
  Delete "$INSTDIR\traynotify-licence.txt"
  Delete "${UNINSTALLER}"
  RMDir "$INSTDIR"

  DeleteRegValue HKCU "${WINDOWS_KEY}\Run" "traynotify"
  DeleteRegValue HKCU "${WINDOWS_KEY}\Explorer\StartupApproved\Run" "traynotify"
  DeleteRegKey HKCU "Software\Classes\AppUserModelId\${APP_ID}"
  SetRegView 64 ; the app wrote there, and a 32-bit uninstaller would be led to another CLSID key
  DeleteRegKey HKCU "Software\Classes\CLSID\${ACTIVATOR_ID}"
  SetRegView lastused
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
