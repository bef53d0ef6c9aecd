import ij.ImagePlus;
import ij.io.Opener;
import ij.measure.Calibration;
import java.util.Arrays;

/** Prints a line of JSON for each file: what ImageJ makes of it, and its very last pixel. */
class OpenInImageJ {
  public static void main(String[] paths) {
    for (String path : paths) {
      ImagePlus image = new Opener().openImage(path);
      Calibration scale = image.getCalibration();
      int[] size = image.getDimensions();
      var plane = image.getStack().getProcessor(image.getStackSize());
      int[] last = {size[0] - 1, size[1] - 1};
      double value = image.getBitDepth() == 24
          ? plane.get(last[0], last[1]) & 255
          : scale.getCValue(plane.getf(last[0], last[1]));
      double[] steps = {scale.pixelWidth, scale.pixelHeight, scale.pixelDepth, scale.frameInterval};
      System.out.println("{\"size\":" + Arrays.toString(size) + ",\"last\":" + value
          + ",\"steps\":" + Arrays.toString(steps) + ",\"left\":" + scale.getX(0)
          + ",\"units\":[\"" + scale.getUnits() + "\",\"" + scale.getTimeUnit() + "\"]}");
    }
  }
}
